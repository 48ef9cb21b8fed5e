//! Fits that resist outliers: Tukey's line and median polish, and Huber's location.

use crate::eval::{Builtin, Call, component};
use crate::library::descriptive::sample::coordinates;
use crate::library::tests::result::text_of;
use crate::stats::missing::{complete_pairs, present};
use crate::stats::quantile::median;
use crate::system::interrupt;
use crate::value::{Matrix, Result, Value, number};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("line(x, y = NULL, iter = 1)", line)
        .help("Tukey's line, through the medians of the outer thirds of the points.")
        .example("line(cars)"),
    Builtin::new(
        "print.tukeyline(x, digits = max(3L, getOption(\"digits\") - 3L), ...)",
        print_line,
    )
    .invisible(),
    Builtin::new(
        "medpolish(x, eps = 0.01, maxiter = 10L, trace.iter = TRUE, na.rm = FALSE)",
        median_polish,
    )
    .inert(&["eps", "maxiter", "trace.iter", "na.rm"])
    .help("Row and column effects of a table, by sweeping out medians.")
    .example("medpolish(VADeaths)"),
    Builtin::new("print.medpolish(x, digits = getOption(\"digits\"), ...)", print_polish)
        .invisible()
        .unsupported(&["..."]),
];

/// The median of the values that are not missing.
pub fn middle(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().filter(|x| !x.is_nan()).collect();
    median(&mut values)
}

fn line(call: &mut Call) -> Result<Value> {
    let (x, y) = coordinates(call)?;
    let (x, y) = complete_pairs(&x, &y);
    if x.len() < 2 {
        bail!("insufficient observations");
    }
    let (mut sorted, last) = (x.clone(), x.len() - 1);
    sorted.sort_unstable_by(f64::total_cmp);
    let [low, high] = [last, 2 * last].map(|k| sorted[k / 3].midpoint(sorted[k.div_ceil(3)]));
    let rise = |of: &dyn Fn(usize) -> f64| {
        middle((0..=last).filter(|&i| x[i] >= high).map(of))
            - middle((0..=last).filter(|&i| x[i] <= low).map(of))
    };
    let mut slope = 0.0;
    for _ in 0..call.arg::<usize>("iter")? {
        interrupt::poll()?;
        slope += rise(&|i| y[i] - slope * x[i]) / rise(&|i| x[i]);
    }
    let intercept = middle(x.iter().zip(&y).map(|(x, y)| y - slope * x));
    let fitted: Vec<f64> = x.iter().map(|x| intercept + slope * x).collect();
    let fields = [
        ("call", call.written.clone()),
        ("coefficients", vec![intercept, slope].into()),
        ("residuals", y.iter().zip(&fitted).map(|(y, fitted)| y - fitted).collect()),
        ("fitted.values", fitted.into()),
    ];
    Ok(Value::record(fields).with_class(&["tukeyline"]))
}

fn print_line(call: &mut Call) -> Result<Value> {
    let arguments = args![call.value("x")?, "digits" => call.value("digits")?];
    call.invoke("print.lm", arguments)
}

fn median_polish(call: &mut Call) -> Result<Value> {
    let x: Matrix = call.arg("x")?;
    if x.elements().is_empty() {
        bail!("'x' has no cells");
    } else if x.elements().iter().any(|x| x.is_nan()) && !call.arg::<bool>("na.rm")? {
        bail!("'x' has missing values: use na.rm = TRUE");
    }
    let (rounds, tolerance): (usize, f64) = (call.arg("maxiter")?, call.arg("eps")?);
    let (mut residuals, mut effects) =
        (x.view().into_owned(), [vec![0.0; x.rows], vec![0.0; x.columns]]);
    let (mut overall, mut before) = (0.0, 0.0);
    for round in 1..=rounds {
        interrupt::poll()?;
        for side in 0..2 {
            residuals = residuals.transpose();
            for (mut cells, effect) in residuals.column_iter_mut().zip(&mut effects[side]) {
                let shift = middle(cells.iter().copied());
                cells.add_scalar_mut(-shift);
                *effect += shift;
            }
            let shift = middle(effects[1 - side].iter().copied());
            effects[1 - side].iter_mut().for_each(|effect| *effect -= shift);
            overall += shift;
        }
        let size: f64 = present(residuals.as_slice()).iter().map(|x| x.abs()).sum();
        let done = size == 0.0 || (size - before).abs() < tolerance * size;
        if call.arg("trace.iter")? {
            let label = if done { "Final".into() } else { round.to_string() };
            call.write(&format!("{label}: {}\n", number::spell(size, call.style().digits)))?;
        }
        if done {
            break;
        } else if round == rounds {
            call.warn(format!("medpolish() did not converge in {rounds} iterations"))?;
        }
        before = size;
    }
    let [rows, columns] = effects.map(Value::from);
    let fields = [
        ("overall", overall.into()),
        ("row", rows.with_names(x.row_names())),
        ("col", columns.with_names(x.column_names())),
        ("residuals", Matrix::from(residuals).with_dimnames(x.dimnames).into()),
        ("name", call.deparsed("x").into()),
    ];
    Ok(Value::record(fields).with_class(&["medpolish"]))
}

fn print_polish(call: &mut Call) -> Result<Value> {
    let (x, digits) = (call.value("x")?, call.arg::<usize>("digits")?);
    let (name, overall) =
        (text_of(&x, "name"), number::spell(component(&x, "overall")?, call.style().digits));
    call.write(&format!("\nMedian Polish Results (Dataset: \"{name}\")\n\nOverall: {overall}\n"))?;
    let fewer = digits.saturating_sub(2).max(2);
    for (title, part, digits) in [
        ("Row Effects", "row", digits),
        ("Column Effects", "col", digits),
        ("Residuals", "residuals", fewer),
    ] {
        call.write(&format!("\n{title}:\n"))?;
        call.invoke("print", args![component::<Value>(&x, part)?, "digits" => digits])?;
    }
    call.write("\n").map(|()| x)
}
