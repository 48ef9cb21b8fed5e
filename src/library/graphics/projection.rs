//! The picture of least squares: y, its projection on the column space, and the residual.

use crate::args;
use crate::eval::Call;
use crate::value::{Recipe, Result, Value, number};

type Point = [f64; 2];

const FITTED_COLOUR: &str = "#0072B2";
const RESIDUAL_COLOUR: &str = "#D55E00";
const SPACE_COLOUR: &str = "#DCEAF5";

/// The two sides that meet at a right angle, and the dimension of the space that holds the first.
#[derive(Clone, Copy)]
pub struct RightTriangle {
    pub fitted: f64,
    pub residual: f64,
    pub rank: usize,
}

/// The elements of a fit's hat matrix. They carry the fit's triangle, so that `plot` can draw it
/// and the matrix needs no class that algebra would have to mind.
pub struct Hat {
    pub elements: Box<dyn Fn() -> Vec<f64>>,
    pub triangle: RightTriangle,
}

impl Recipe<f64> for Hat {
    fn compute(&self) -> Vec<f64> {
        (self.elements)()
    }
}

impl RightTriangle {
    /// That of an unchanged hat matrix.
    pub fn behind(x: &Value) -> Option<Self> {
        let Value::Reals(elements) = x else { return None };
        elements.recipe::<Hat>().map(|hat| hat.triangle)
    }

    /// The triangle lies in the plane of the page, so its sides and angles are true. The column
    /// space is seen from a little above. The unit is the length of y.
    pub fn draw(self, call: &mut Call, title: Option<Value>) -> Result<()> {
        let whole = self.fitted.hypot(self.residual);
        let unit = if whole > 0.0 { whole } else { 1.0 };
        let (across, up) = (self.fitted / unit, self.residual / unit);
        let origin = [0.0, 0.0];
        let foot = [across, 0.0];
        let top = [across, up];
        call.invoke("plot.new", args![])?;
        let (xlim, ylim) = (vec![-0.35, across + 0.6], vec![-0.3, up.max(0.2) + 0.1]);
        call.invoke("plot.window", args![xlim, ylim, "asp" => 1.0])?;
        self.draw_space(call, across)?;

        let mark = (0.25 * across.min(up)).min(0.05);
        let (x, y) = (vec![across - mark, across - mark, across], vec![0.0, mark, mark]);
        call.invoke("lines.default", args![x, y])?;
        arrow(call, origin, foot, FITTED_COLOUR)?;
        arrow(call, foot, top, RESIDUAL_COLOUR)?;
        arrow(call, origin, top, "black")?;

        let [fitted, residual, whole] =
            [self.fitted, self.residual, whole].map(|length| number::spell(length, 4));
        label(call, origin, "0", 2, "black")?;
        label(call, [across / 2.0, 0.0], &format!("fitted, length {fitted}"), 1, FITTED_COLOUR)?;
        label(
            call,
            [across, up / 2.0],
            &format!("residual, length {residual}"),
            4,
            RESIDUAL_COLOUR,
        )?;
        label(call, top, &format!("y, length {whole}"), 3, "black")?;
        let title = title.unwrap_or_else(|| "Least squares projects y on the column space".into());
        let sum = format!("{whole}² = {fitted}² + {residual}²");
        call.invoke("title", args!["main" => title, "xlab" => sum.as_str()]).map(drop)
    }

    /// A plane, a line, or nothing but the origin.
    fn draw_space(self, call: &mut Call, across: f64) -> Result<()> {
        let left = -0.2;
        let right = across + 0.35;
        let depth = 0.15;
        if self.rank > 1 {
            let x = vec![left - depth, right - depth, right + depth, left + depth];
            let y = vec![-depth, -depth, depth, depth];
            call.invoke("polygon", args![x, y, "col" => SPACE_COLOUR, "border" => "grey60"])?;
        } else if self.rank == 1 {
            call.invoke("segments", args![left, 0.0, right, 0.0, "col" => "grey60"])?;
        }
        let name = format!("the column space of X, of dimension {}", self.rank);
        label(call, [across / 2.0, -depth], &name, 1, "grey30")
    }
}

fn arrow(call: &mut Call, from: Point, to: Point, colour: &str) -> Result<()> {
    // A shorter arrow has no direction that can be seen.
    const SHORTEST: f64 = 0.005;
    let length = (to[0] - from[0]).hypot(to[1] - from[1]);
    if length < SHORTEST {
        return Ok(());
    }
    let mut arguments = args![from[0], from[1], to[0], to[1]];
    arguments
        .extend(args!["length" => length.min(0.1), "angle" => 20.0, "col" => colour, "lwd" => 2.0]);
    call.invoke("arrows", arguments).map(drop)
}

/// `side` is 1 for below, 2 for left, 3 for above and 4 for right.
fn label(call: &mut Call, [x, y]: Point, text: &str, side: i32, colour: &str) -> Result<()> {
    let arguments = args![x, y, "labels" => text, "pos" => side, "col" => colour, "xpd" => true];
    call.invoke("text.default", arguments).map(drop)
}
