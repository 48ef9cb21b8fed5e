//! Model frames and design matrices, as users ask for them.

use super::new_data::check_classes;
use super::origin;
use crate::eval::{Builtin, Call};
use crate::formula::update::names_in;
use crate::formula::{Formula, FrameRequest, ModelFrame, ModelMatrix, data_class, sum_of};
use crate::value::{Argument, Dimnames, Kind, Result, Text, Value};
use crate::{args, error};

pub const BUILTINS: &[Builtin] = &[
    Builtin::generic("model.frame(formula, ...)")
        .help("A data frame of the variables in a formula, with the rows that a fit would use.")
        .example("model.frame(y ~ x, list(x = 1:3, y = c(2, 4, 7)))"),
    Builtin::new(
        "model.frame.default(formula, data = NULL, subset = NULL, na.action, \
         drop.unused.levels = FALSE, xlev = NULL, ...)",
        model_frame,
    )
    .lazy()
    .inert(&["data", "subset", "drop.unused.levels", "xlev"]),
    Builtin::generic("model.matrix(object, ...)")
        .help("The design matrix of a formula or of a fit.")
        .example("model.matrix(~ x, list(x = 1:3))"),
    Builtin::new(
        "model.matrix.default(object, data = environment(object), contrasts.arg = NULL, \
         xlev = NULL, ...)",
        model_matrix,
    )
    .lazy(),
    Builtin::new("model.response(data, type = \"any\")", model_response)
        .inert(&["type"])
        .help("The response in a model frame.")
        .example("model.response(model.frame(y ~ 1, list(y = 1:3)))"),
    Builtin::new("model.extract(frame, component)", extract)
        .lazy()
        .help("The response, offset or weights in a model frame.")
        .example("model.extract(model.frame(y ~ 1, list(y = 1:3)), \"response\")"),
    Builtin::new(".getXlevels(Terms, m)", |call| frame_argument(call, "m")?.levels())
        .inert(&["Terms"])
        .help("The levels of the factors in a model frame, as a fit keeps them.")
        .example(".getXlevels(NULL, model.frame(len ~ supp, ToothGrowth))"),
    Builtin::new(".checkMFClasses(cl, m, ordNotOK = FALSE)", |call| {
        let (fitted, frame) = (call.value("cl")?, call.arg("m")?);
        check_classes(&fitted, &frame).map(|()| Value::Null)
    })
    .invisible()
    .unsupported(&["ordNotOK"])
    .help("Stops unless each variable of a model frame is of the kind that was fitted.")
    .example(".checkMFClasses(c(speed = \"numeric\"), cars)"),
    Builtin::new(".MFclass(x)", |call| Ok(data_class(&call.value("x")?).into()))
        .help("The way in which a variable enters a model.")
        .example(".MFclass(iris$Species)"),
    Builtin::new("get_all_vars(formula, data = NULL)", all_variables)
        .help("A data frame of the names in a formula, before any function is applied to them.")
        .example("head(get_all_vars(log(dist) ~ speed, cars))"),
    Builtin::new("model.weights(x)", |call| Ok(frame_argument(call, "x")?.weights().into()))
        .help("The weights in a model frame, or NULL.")
        .example("model.weights(model.frame(y ~ 1, list(y = 1:3)))"),
    Builtin::new("model.offset(x)", |call| Ok(frame_argument(call, "x")?.offset()?.into()))
        .help("The sum of the offsets in a model frame, or NULL.")
        .example("model.offset(model.frame(~ offset(z), list(z = 1:3)))"),
    Builtin::new("expand.model.frame(model, extras, envir, na.expand = FALSE)", expanded)
        .inert(&["envir"])
        .help("A fit's model frame, with more variables from the same data.")
        .example("head(expand.model.frame(lm(mpg ~ wt, mtcars), ~ hp))"),
];

fn frame_argument(call: &mut Call, name: &str) -> Result<ModelFrame> {
    ModelFrame::view(&call.value(name)?, call.env)
        .ok_or_else(|| error!("'{name}' must be a model frame"))
}

fn model_frame(call: &mut Call) -> Result<Value> {
    let formula = call.value("formula")?;
    if let Some(kept) = formula.field("model").filter(|_| call.all_args().len() == 1) {
        return Ok(kept.clone());
    }
    let request = FrameRequest {
        extras: call
            .raw_dots()
            .map(|arg| Argument { name: arg.name, value: arg.expr().clone() })
            .collect(),
        drop_unused_levels: call.arg("drop.unused.levels")?,
        levels: call.value("xlev")?,
        ..FrameRequest::from_call(call)?
    };
    let request = if formula.inherits("data.frame") && request.data.is_null() {
        FrameRequest { data: formula.clone(), ..request }
    } else {
        request
    };
    let frame = ModelFrame::new(call, request.terms(&formula, call.env)?, &request)?;
    Ok(frame.to_value(&frame.terms.to_value()))
}

fn model_matrix(call: &mut Call) -> Result<Value> {
    let object = call.value("object")?;
    // A fit with no method of its own has its data in its frame.
    let data = match call.given("data")? {
        None if object.kind() == Kind::List && object.field("terms").is_some() => {
            call.invoke("model.frame", args![&object])?
        }
        given => given.unwrap_or_default(),
    };
    let request = FrameRequest { data, levels: call.value("xlev")?, ..FrameRequest::default() };
    let terms = request.terms(&object, call.env)?;
    let frame = match ModelFrame::view(&request.data, call.env) {
        Some(ready) => ModelFrame { terms, ..ready },
        None => ModelFrame::new(call, terms, &request)?,
    };
    let contrasts = call.value("contrasts.arg")?;
    ModelMatrix::new(call, &frame, &contrasts)?.to_value()
}

fn model_response(call: &mut Call) -> Result<Value> {
    let frame = frame_argument(call, "data")?;
    let Some(mut response) = frame.response().cloned() else { return Ok(Value::Null) };
    if call.choice_among("type", &["any", "numeric", "double"])? != "any"
        && response.is_number_like()
    {
        response = response.coerce_to(Kind::Real)?;
    }
    let labels = Some(frame.frame.row_labels());
    Ok(match response.column_count() {
        1 => response.dropped().with_names(labels),
        _ => response
            .clone()
            .with_dimnames(Dimnames::of_matrix(labels, response.dimnames().along(1))),
    })
}

fn extract(call: &mut Call) -> Result<Value> {
    let (frame, given) = (frame_argument(call, "frame")?, call.value("frame")?);
    match call.expr("component").as_symbol().map_or("", |name| name.name()) {
        "response" => call.invoke("model.response", args![given]),
        "offset" => Ok(frame.offset()?.into()),
        name => {
            let column =
                frame.frame.column(&format!("({name})")).filter(|column| column.dim().is_none());
            Ok(column
                .map(|column| column.clone().with_names(Some(frame.frame.row_labels())))
                .into())
        }
    }
}

fn all_variables(call: &mut Call) -> Result<Value> {
    let request = FrameRequest {
        data: call.value("data")?,
        na_action: Some(Value::Null),
        ..FrameRequest::default()
    };
    let model = request.terms(&call.value("formula")?, call.env)?.formula;
    let names = names_in(&model.call()).into_iter().map(Value::from);
    let predictors = sum_of(names).unwrap_or(1.0.into());
    let listing = Formula { response: None, predictors, ..model };
    let terms = request.terms(&listing.into(), call.env)?;
    Ok(ModelFrame::new(call, terms, &request)?.frame.into())
}

fn expanded(call: &mut Call) -> Result<Value> {
    let (fit, extras) = (call.value("model")?, call.value("extras")?);
    let added = match extras.elements::<Text>() {
        Some(names) => {
            names.iter().map(|name| Value::parse(name.as_str())).collect::<Result<_>>()?
        }
        None => vec![Formula::of(&extras, call.env)?.predictors],
    };
    let mut formula = origin::terms_of(call, &fit)?.formula;
    formula.predictors = sum_of([vec![formula.predictors], added].concat()).unwrap_or_default();
    let mut request = origin::request_of(call, &fit)?;
    let keeps_fitted_rows: bool = call.arg("na.expand")?;
    request.extras.clear();
    if keeps_fitted_rows || request.na_action.is_none() {
        request.na_action = Some(Value::Null);
    }
    let frame = ModelFrame::new(call, request.terms(&formula.call(), &formula.env)?, &request)?;
    let frame = frame.to_value(&frame.terms.to_value());
    if !keeps_fitted_rows {
        return Ok(frame);
    }
    let fitted = call.invoke("model.frame", args![fit])?;
    let rows = call.invoke("rownames", args![fitted])?;
    call.invoke("[", args![frame, rows, Value::Missing, "drop" => false])
}
