//! Small compiled routines on which much plain R in a package rests. Each is named
//! `.package.routine`, and does what the real one was seen to do.

use crate::eval::{Builtin, Call, Session, component};
use crate::print::text::{Align, padded};
use crate::system::memory::filled;
use crate::value::{Matrix, NA_REAL, Result, Text, Value, Vector};
use crate::{args, bail};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(".plyr._plyr_split_indices(group, n)", members_by_group),
    Builtin::new(".plyr.loop_apply_(n, f, env)", |call| {
        let args = args![Vector::<i32>::counting(call.arg("n")?), call.value("f")?];
        call.invoke("lapply", args)
    })
    .inert(&["env"]),
    Builtin::new(".pander._pander_tableExpand_cpp(cells, widths, justify, bars, style)", table_row)
        .inert(&["style"]),
    Builtin::new(".pander._pander_splitLine_cpp(text, width, hyphenates, hyphenate)", split_line)
        .inert(&["hyphenate"]),
    Builtin::new(".foreign.spss_init(...)", |_| Ok(Value::Null)),
    Builtin::new(".pROC._pROC_delongPlacementsCpp(curve)", placements),
    Builtin::new(".Hmisc.F_hlqest(x, draws, n, result)", pseudomedian)
        .inert(&["draws", "n", "result"]),
    Builtin::new(".Hmisc.F_rcorr(x, n, p, itype, ...)", pairwise_correlations).inert(&["n", "p"]),
];

/// Sets the option by which a package does in R what it would otherwise do in compiled code.
pub fn prefer_plain_r(session: &mut Session, package: &str) {
    if package == "survey" {
        session.options.insert("survey.use_rcpp".into(), false.into());
    }
}

fn members_by_group(call: &mut Call) -> Result<Value> {
    let groups: Vector<i32> = call.arg("group")?;
    if groups.iter().any(|&group| group < 1) {
        bail!("groups must be numbered from 1");
    }
    let count = groups.iter().map(|&group| group as usize).fold(call.arg("n")?, usize::max);
    let mut members: Vec<Vec<i32>> = filled(count, Vec::new())?;
    for (&group, position) in groups.iter().zip(1..) {
        members[group as usize - 1].push(position);
    }
    Ok(Value::list(members.into_iter().map(Value::from)))
}

/// The lines of one row of a Markdown table, whose cells may each have several.
fn table_row(call: &mut Call) -> Result<Value> {
    let cells: Vector<Text> = call.arg("cells")?;
    let (widths, justify): (Vector<f64>, Vector<Text>) =
        (call.arg("widths")?, call.arg("justify")?);
    let [left, between, right] = &call.arg::<Vector<Text>>("bars")?[..] else {
        bail!("a row has three kinds of separator")
    };
    let height = cells.iter().map(|cell| cell.as_str().lines().count()).fold(1, usize::max);
    if height > 1 && ["simple", "rmarkdown"].contains(&call.arg::<String>("style")?.as_str()) {
        bail!("Pandoc does not support newlines in simple or Rmarkdown table format!");
    }
    let line = |i: usize| {
        let parts = cells.iter().zip(&widths).zip(&justify).map(|((cell, &width), justify)| {
            let align = match justify.as_str() {
                "left" => Align::Left,
                "right" => Align::Right,
                _ => Align::Centre,
            };
            padded(cell.as_str().lines().nth(i).unwrap_or_default(), width.min(1e4) as usize, align)
        });
        format!("{left}{}{right}", parts.collect::<Vec<_>>().join(between.as_str()))
    };
    Ok((0..height).map(line).collect::<Vec<_>>().join("\n").into())
}

/// Breaks a line at spaces, so that each part has at most `width` bytes if it can.
fn split_line(call: &mut Call) -> Result<Value> {
    if call.arg("hyphenates")? {
        bail!("betahat does not support pander's hyphenation");
    }
    let (text, width): (String, usize) = (call.arg("text")?, call.arg("width")?);
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.len() + 1 + word.len() <= width) {
            Some(line) => line.extend([" ", word]),
            None if word.is_empty() => {}
            None => lines.push(word.into()),
        }
    }
    Ok(lines.join("\n").into())
}

/// For each of `values`, the share of `others` that lie below it. A tie counts a half.
fn shares_below(values: &[f64], mut others: Vec<f64>) -> Vec<f64> {
    others.sort_by(f64::total_cmp);
    let share = |&x: &f64| {
        let twice = others.partition_point(|&it| it < x) + others.partition_point(|&it| it <= x);
        twice as f64 / (2 * others.len()) as f64
    };
    values.iter().map(share).collect()
}

/// The components of the area under an ROC curve (DeLong, DeLong and Clarke-Pearson, 1988).
fn placements(call: &mut Call) -> Result<Value> {
    let curve = call.value("curve")?;
    let sign = if component::<String>(&curve, "direction")? == ">" { -1.0 } else { 1.0 };
    let scaled = |name, sign: f64| -> Result<Vec<f64>> {
        Ok(component::<Vector<f64>>(&curve, name)?.iter().map(|x| sign * x).collect())
    };
    let of_cases = shares_below(&scaled("cases", sign)?, scaled("controls", sign)?);
    let of_controls = shares_below(&scaled("controls", -sign)?, scaled("cases", -sign)?);
    let area = of_cases.iter().sum::<f64>() / of_cases.len() as f64;
    Ok(Value::record([("theta", area.into()), ("X", of_cases.into()), ("Y", of_controls.into())]))
}

/// The median of the means of all pairs in a sorted sample (Hodges and Lehmann, 1963).
fn pseudomedian(call: &mut Call) -> Result<Value> {
    let x: Vector<f64> = call.arg("x")?;
    let (Some(&least), Some(&most)) = (x.first(), x.last()) else { bail!("there are no values") };
    let sums_up_to = |limit: f64| -> usize {
        (0..x.len()).map(|i| x[i..].partition_point(|other| x[i] + other <= limit)).sum()
    };
    // The sums are never written out: bisection closes in on the one with this rank.
    let sum_at = |rank: usize| {
        let (mut low, mut high) = ((2.0 * least).next_down(), 2.0 * most);
        loop {
            let middle = low.midpoint(high);
            if middle.is_nan() || middle <= low || middle >= high {
                return high;
            } else if sums_up_to(middle) >= rank {
                high = middle;
            } else {
                low = middle;
            }
        }
    };
    let count = x.len() * (x.len() + 1) / 2;
    let median = (sum_at(count.div_ceil(2)) + sum_at(count / 2 + 1)) / 4.0;
    Ok(Value::record([("result", median.into())]))
}

/// Correlations over the rows that each pair of columns has, and how many those are.
fn pairwise_correlations(call: &mut Call) -> Result<Value> {
    const MISSING: f64 = 1e50;
    let x: Matrix = call.arg("x")?;
    let recoded = |code: fn(f64) -> f64| {
        Matrix::new(Vec::from_iter(x.elements().iter().copied().map(code)), x.rows, x.columns)
    };
    let values = recoded(|it| if it == MISSING { NA_REAL } else { it });
    let method = if call.arg::<i32>("itype")? == 1 { "pearson" } else { "spearman" };
    let how = args![values, "use" => "pairwise.complete.obs", "method" => method];
    let correlations = call.invoke("cor", how)?;
    let correlations = call.invoke("diag<-", args![correlations, 1.0])?;
    let counts = call.invoke("crossprod", args![recoded(|it| f64::from(it != MISSING))])?;
    Ok(Value::record([("hmatrix", correlations), ("npair", counts.coerce::<i32>()?.into())]))
}
