//! Analysis of variance with several sources of error. The data are rotated so that each row lies
//! in one stratum of the `Error()` model, and each stratum is then a regression of its own.

use super::fitting::class_for;
use crate::eval::{Builtin, Call};
use crate::formula::{Formula, FrameRequest, ModelFrame, ModelMatrix, Terms, TermsOptions};
use crate::library::matrix::qr::QrView;
use crate::library::models::components::{as_list, entries};
use crate::library::models::lm::regression::Regression;
use crate::linalg::least_squares::TOLERANCE;
use crate::print::deparse::Deparser;
use crate::print::format::format_reals;
use crate::value::subscript::Positions;
use crate::value::{Arg, Language, Matrix, Result, Text, Value, Vector, sym};
use crate::{args, bail};
use nalgebra::DMatrix;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("print.aovlist(x, ...)", print).invisible(),
    Builtin::new("summary.aovlist(object, ...)", summary),
    Builtin::new("print.summary.aovlist(x, ...)", print_summary).invisible(),
    Builtin::new("coef.listof(object, ...)", coefficients),
];

const GRAND_MEAN: &str = "(Intercept)";
/// What rotation leaves of a column in a stratum that it has no part in.
const ROUNDING: f64 = 1e-9;

/// The treatment model, the error model, and a model with the variables of both.
fn separated(mut whole: Terms) -> Result<Option<[Terms; 3]>> {
    let is_error = |variable: &usize| whole.variables[*variable].as_call_to("Error").is_some();
    let marked: Vec<usize> = (0..whole.variables.len()).filter(is_error).collect();
    let inside = match marked[..] {
        [] => return Ok(None),
        [only] => whole.variables[only].as_language().and_then(|error| error.operand(0)).cloned(),
        _ => bail!("there are {} Error terms: only 1 is allowed", marked.len()),
    };
    let Some(mut strata) = inside else {
        bail!("Error() must name the strata, as in Error(block)")
    };
    whole.terms.retain(|term| term.parts.iter().all(|(variable, _)| *variable != marked[0]));
    let treatments = whole.simplified();
    let both = Language::call(sym::PLUS, [treatments.predictors.clone(), strata.clone()]);
    if !whole.intercept {
        strata = Language::call(sym::MINUS, [strata, 1.0.into()]);
    }
    let terms = |predictors: Value| {
        Terms::new(Formula { predictors, ..treatments.clone() }, &TermsOptions::default())
    };
    Ok(Some([terms(treatments.predictors.clone())?, terms(strata)?, terms(both)?]))
}

/// The "aovlist", if the formula of the call has an `Error()` term.
pub fn fit(call: &mut Call) -> Result<Option<Value>> {
    let (formula, request) = (
        call.value("formula")?,
        FrameRequest { drop_unused_levels: true, ..FrameRequest::from_call(call)? },
    );
    if formula.inherits("data.frame") {
        return Ok(None);
    }
    let whole = request.terms(&formula, call.env)?;
    let Some([treatments, errors, both]) = separated(whole.clone())? else { return Ok(None) };
    let data = ModelFrame::new(call, both, &request)?;
    if data.weights().is_some() || data.offset()?.is_some() {
        bail!("weights and offsets are not supported in a multistratum aov() fit");
    }
    let (frame, contrasts) =
        (ModelFrame { terms: treatments, ..data.clone() }, call.value("contrasts")?);
    let regression = Regression::of_frame(call, &frame, &contrasts)?;
    let labels = errors.labels();
    let orthogonal =
        Value::record(data.frame.names().iter().map(|name| (name.clone(), "contr.helmert".into())));
    let units = ModelMatrix::new(call, &ModelFrame { terms: errors, ..data.clone() }, &orthogonal)?;
    let decomposed = call.invoke("qr", args![units.to_value()?])?;
    let Some(qr) = QrView::of(&decomposed) else { bail!("argument is not a QR decomposition") };
    if qr.rank < units.names.len() {
        call.warn("Error() model is singular")?;
    }
    let x = qr.rotate(regression.matrix.design().to_matrix()?, true);
    let y = qr.rotate(regression.responses.view().into_owned(), true);
    let stratum_of = |row: usize| (row < qr.rank).then(|| units.assign[qr.pivot[row]]);
    let (terms, mut strata) = (frame.terms.to_value(), Vec::new());
    for rows in Vec::from_iter(0..frame.rows()).chunk_by(|&a, &b| stratum_of(a) == stratum_of(b)) {
        let name = match stratum_of(rows[0]) {
            None => "Within".into(),
            Some(0) => GRAND_MEAN.into(),
            Some(term) => labels[term - 1].clone(),
        };
        let mut components = within(&regression, &x, &y, rows).fit(call)?;
        components.push(("terms", terms.clone()));
        strata.push((name, as_list(components).with_class(class_for(y.ncols()))));
    }
    Ok(Some(
        Value::record(strata)
            .with_class(&["aovlist", "listof"])
            .with_attribute("error.qr", decomposed)
            .with_attribute("call", call.matched()?)
            .with_attribute("terms", whole.to_value())
            .with_attribute("contrasts", &regression.matrix.contrasts)
            .with_attribute("xlevels", data.levels()?)
            .with_attribute("model", frame.to_value(&terms)),
    ))
}

/// The regression in some consecutive rows of the rotated data, on the columns that reach them.
fn within(whole: &Regression, x: &DMatrix<f64>, y: &DMatrix<f64>, rows: &[usize]) -> Regression {
    let part = x.rows(rows[0], rows.len());
    let present: Vec<usize> =
        (0..x.ncols()).filter(|&j| part.column(j).norm() > ROUNDING * x.column(j).norm()).collect();
    let numbers: Vector<Text> = rows.iter().map(|row| (row + 1).to_string().into()).collect();
    let names = Positions::from(present.clone()).gather(&whole.matrix.names);
    let mut matrix = ModelMatrix::plain(
        Matrix::from(part.select_columns(&present)).labelled(Some(numbers.clone()), Some(names)),
    );
    matrix.assign = present.iter().map(|&j| whole.matrix.assign[j]).collect();
    Regression {
        matrix,
        responses: Matrix::from(y.select_rows(rows))
            .labelled(Some(numbers), whole.responses.column_names()),
        weights: None,
        offset: None,
        tolerance: TOLERANCE,
        singular_ok: true,
    }
}

fn print(call: &mut Call) -> Result<Value> {
    let x = call.value("x")?;
    call.write(&format!(
        "\nCall:\n{}\n",
        Deparser::default().lines(&x.attribute("call").into()).join("\n")
    ))?;
    let mut number = 0;
    for (name, stratum) in entries(&x) {
        if name == *GRAND_MEAN {
            let means = Matrix::of(&stratum.field("coefficients").into())?;
            let (names, count) = (means.column_names(), means.columns);
            let means: Vec<f64> =
                means.each_column().filter_map(|column| column.first().copied()).collect();
            if count > 1 {
                call.write("\nGrand Means:\n")?;
                call.print(&Value::from(means).with_names(names))?;
            } else {
                let spelled = format_reals(&means, call.style().digits, 0).concat();
                call.write(&format!("\nGrand Mean: {spelled}\n"))?;
            }
        } else {
            number += 1;
            call.write(&format!("\nStratum {number}: {name}\n"))?;
            call.print(&stratum)?;
        }
    }
    Ok(x)
}

fn summary(call: &mut Call) -> Result<Value> {
    let (strata, settings) = (entries(&call.value("object")?), call.dots()?);
    let mut summaries = Vec::new();
    for (name, stratum) in strata.into_iter().filter(|(name, _)| *name != *GRAND_MEAN) {
        summaries.push((
            format!("Error: {name}"),
            call.invoke("summary", [args![stratum], settings.clone()].concat())?,
        ));
    }
    Ok(Value::record(summaries).with_class(&["summary.aovlist"]))
}

fn print_summary(call: &mut Call) -> Result<Value> {
    let (x, settings): (_, Vec<Arg>) = (call.value("x")?, call.dots()?);
    for (name, table) in entries(&x) {
        call.write(&format!("\n{name}\n"))?;
        call.invoke("print", [args![table], settings.clone()].concat())?;
    }
    Ok(x)
}

fn coefficients(call: &mut Call) -> Result<Value> {
    let mut found = Vec::new();
    for (name, fit) in entries(&call.value("object")?) {
        found.push((name, call.invoke("coef", args![fit])?));
    }
    Ok(Value::record(found).with_class(&["listof"]))
}
