//! Every least squares solution.

use super::geometry::Geometry;
use super::page::{MOST_LISTED, Page, TIE, figure, figures, labels, listed};
use crate::eval::{Builtin, Call};
use crate::formula::ModelMatrix;
use crate::library::models::lm::regression::explained;
use crate::linalg::least_squares::Problem;
use crate::linalg::norm;
use crate::print::text::counted;
use crate::value::{Matrix, Result, Value};

pub const BUILTINS: &[Builtin] = &[Builtin::new("solutions(fit)", solutions)
    .help("Every least squares solution: one of them, a basis of the null space, and the shortest.")
    .example("X <- cbind(1, c(1, 1, 0, 0), c(0, 0, 1, 1)); solutions(lm(c(2, 3, 7, 9) ~ X - 1))")];

/// What is left of `solution` once its part in the null space is taken away.
fn shortest(geometry: &Geometry, solution: &[f64]) -> Result<Vec<f64>> {
    if geometry.null_space.is_empty() {
        return Ok(solution.to_vec());
    }
    let directions = ModelMatrix::plain(Matrix::from(geometry.null_space.clone()));
    let problem = Problem {
        design: &directions.design(),
        intercept: false,
        responses: &[solution],
        weights: None,
        tolerance: 0.0,
    };
    Ok(problem.solve().map_err(|cause| explained(cause, &directions))?.residuals)
}

fn solutions(call: &mut Call) -> Result<Value> {
    let geometry = Geometry::of(call)?;
    let (names, solution, free) =
        (&geometry.names, geometry.solution(), geometry.null_space.ncols());
    let shortest = shortest(&geometry, &solution)?;
    let shape = format!("X has {} and rank {}", counted(names.len(), "column"), geometry.fit.rank);
    let mut columns = vec![labels("", names.iter()), figures("b", solution.iter().copied())];
    let mut page = Page::default();
    if free == 0 {
        page.say(format!("{shape}, so there is exactly one least squares solution."));
        page.table(columns, names.len());
    } else {
        page.say(format!(
            "{shape}, so there are infinitely many least squares solutions. They are"
        ));
        let step = |k: usize| format!(" +{TIE}t{k}{TIE}n{k}");
        page.item(match free {
            1 => format!("b{}, for any number t1.", step(1)),
            2 => format!("b{}{}, for any numbers t1 and t2.", step(1), step(2)),
            _ => format!("b{} +{TIE}…{}, for any numbers t1 to t{free}.", step(1), step(free)),
        });
        let directions = (1..).zip(geometry.null_space.column_iter()).take(MOST_LISTED);
        columns.extend(directions.map(|(k, n)| figures(format!("n{k}"), n.iter().copied())));
        columns.push(figures("shortest", shortest.iter().copied()));
        page.table(columns, names.len());
        page.say(format!(
            "b is the solution that lm() gives, with 0 for NA. Its length is {}; \
             the shortest solution has length {}.",
            figure(norm(&solution)),
            figure(norm(&shortest))
        ));
        page.say(format!(
            "Adding {} leaves the fitted values as they are, because among the columns of X",
            if free == 1 { "n1" } else { "an n" }
        ));
        page.items(geometry.dependencies().into_iter());
        let fixed: Vec<_> = (0..names.len()).filter(|&j| geometry.is_determined(j)).collect();
        if !fixed.is_empty() {
            page.say(format!(
                "All solutions agree on {}.",
                listed(fixed.iter().map(|&j| &names[j]))
            ));
        }
    }
    Ok(page.on(vec![
        ("solution", geometry.named(solution)),
        ("null.space", geometry.null_space_value()),
        ("shortest", geometry.named(shortest)),
    ]))
}
