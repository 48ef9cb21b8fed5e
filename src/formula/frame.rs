//! The model frame: each variable evaluated, with the rows that the model uses.

use super::bases::for_prediction;
use super::memory::{forgotten, recalled, remembering};
use super::{Terms, TermsOptions};
use crate::eval::Call;
use crate::value::arithmetic::Arithmetic;
use crate::value::group::{Groups, locate};
use crate::value::{
    Argument, Attributes, DataFrame, Env, Factor, Kind, Result, Text, Value, Vector, is_time, sym,
};
use crate::{args, bail, error};

#[derive(Clone)]
pub struct ModelFrame {
    pub terms: Terms,
    /// A column for each variable, the response first, and then extras such as `(weights)`.
    pub frame: DataFrame,
}

/// The arguments of `model.frame`.
#[derive(Clone, Default)]
pub struct FrameRequest {
    pub data: Value,
    /// Code for the rows to keep.
    pub subset: Option<Value>,
    /// Code for further columns, such as the weights, by name.
    pub extras: Vec<Argument>,
    /// A function or its name, or NULL to do nothing. `None` leaves it to the options.
    pub na_action: Option<Value>,
    pub drop_unused_levels: bool,
    /// The levels that factors must have, by name: a fit's `xlevels`.
    pub levels: Value,
}

const TERMS: &str = "terms";
const OMITTED: &str = "na.action";
/// Marks a model frame that serves as data, whose columns are whole terms.
const EVALUATED: &str = "terms.evaluated";

impl FrameRequest {
    /// Reads `data`, `subset`, `na.action`, `weights` and `offset` from a lazy built-in's
    /// parameters, or failing that from its `...`.
    pub fn from_call(call: &mut Call) -> Result<Self> {
        let find = |name: &'static str| match call.has_parameter(name) {
            true => call.raw(name).filter(|_| call.supplied(name)).cloned(),
            false => call
                .raw_dots()
                .find(|arg| arg.name.is_some_and(|given| given.name() == name))
                .cloned(),
        };
        let extras = ["weights", "etastart", "mustart", "offset"]
            .into_iter()
            .filter_map(|name| Some(Argument::named(name, find(name)?.expr())))
            .collect();
        let (data, subset, na_action) = (find("data"), find("subset"), find("na.action"));
        let data = call.session.force(data.map(|arg| arg.value).unwrap_or_default())?;
        Ok(Self {
            data: Self::plain_data(call, data)?,
            subset: subset.map(|arg| arg.expr().clone()),
            na_action: na_action.map(|arg| call.session.force(arg.value)).transpose()?,
            extras,
            ..Self::default()
        })
    }

    /// A package's class, such as modelr's resample, may stand for a data frame.
    pub fn plain_data(call: &mut Call, data: Value) -> Result<Value> {
        let stands_for_frame = !DataFrame::is(&data)
            && call.session.has_method_in_r("as.data.frame".into(), &data, call.env)?;
        if stands_for_frame { call.invoke("as.data.frame", args![data]) } else { Ok(data) }
    }

    /// The terms of `formula`, in which `.` stands for the columns of the data.
    pub fn terms(&self, formula: &Value, env: &Env) -> Result<Terms> {
        let columns = self.data.names().or_else(|| self.data.dimnames().along(1));
        Terms::of(formula, &TermsOptions { columns, ..TermsOptions::default() }, env)
    }
}

impl ModelFrame {
    /// The frame for a lazy built-in whose parameter `formula` is one. See
    /// [`FrameRequest::from_call`] for the other arguments that it reads. `data` may be a matrix.
    pub fn for_call(call: &mut Call, formula: &str) -> Result<Self> {
        let mut request = FrameRequest::from_call(call)?;
        if request.data.dim().is_some() {
            request.data = call.invoke("as.data.frame", args![&request.data])?;
        }
        let terms = request.terms(&call.value(formula)?, call.env)?;
        Self::new(call, terms, &request)
    }

    pub fn new(call: &mut Call, mut terms: Terms, request: &FrameRequest) -> Result<Self> {
        let env = scope(call, &request.data, &terms.formula.env)?;
        let mut names: Vec<Text> =
            (0..terms.variables.len()).map(|variable| terms.column_name(variable)).collect();
        // A fit lends its terms for prediction without their response, or along with its levels.
        let mut columns = match &terms.frozen {
            Some(frozen) if !terms.has_response() || !request.levels.is_null() => {
                let recall = |(code, name): (&Value, &Text)| {
                    recalled(call, (code, name.as_str()), &request.data, &env)
                };
                frozen.iter().zip(&names).map(recall).collect::<Result<_>>()?
            }
            _ => learn(call, &mut terms, &request.data, &env)?,
        };
        for Argument { name, value } in &request.extras {
            let Some(name) = name else { continue };
            if let Some(column) =
                recalled(call, (value, name.name()), &request.data, &env)?.non_null()
            {
                names.push(format!("({name})").into());
                columns.push(column);
            }
        }
        let mut frame = assemble(names, columns, &request.data, terms.has_response())?;
        if let Some(rows) = request
            .subset
            .as_ref()
            .map(|code| call.session.eval(code, &env))
            .transpose()?
            .and_then(Value::non_null)
        {
            frame =
                as_frame(call.invoke("[", args![frame, rows, Value::Missing, "drop" => false])?)?;
        }
        frame = without_missing(call, frame, request.na_action.as_ref())?;
        frame = with_levels(&frame, request)?;
        if frame.columns().iter().any(|column| column.inherits("ts")) {
            frame = frame.with_columns(frame.columns().iter().map(without_times).collect());
        }
        terms.classes = Some(
            Value::from_iter(frame.columns().iter().map(data_class))
                .with_names(Some(frame.names())),
        );
        Ok(Self { terms, frame })
    }

    /// The model frame that `value` is.
    pub fn view(value: &Value, env: &Env) -> Option<Self> {
        let terms = Terms::of(&value.attribute(TERMS)?, &TermsOptions::default(), env).ok()?;
        Some(Self { terms, frame: DataFrame::view(value)? })
    }

    /// The data frame that R's `model.frame` gives, given the object for its terms.
    pub fn to_value(&self, terms: &Value) -> Value {
        let frame = Value::from(self.frame.clone()).with_attribute(TERMS, terms);
        let in_order = [sym::NAMES, TERMS.into(), sym::ROW_NAMES, sym::CLASS, OMITTED.into()];
        let mut attributes = Attributes::default();
        let own = frame.attributes();
        for name in in_order {
            attributes.set(name, own.get(name).into());
        }
        frame.with_attributes(attributes)
    }

    /// The frame as the data of another, which then takes from it any term that both have.
    pub fn as_data(&self) -> Value {
        self.to_value(&self.terms.to_value()).with_attribute(EVALUATED, true)
    }

    pub fn rows(&self) -> usize {
        self.frame.rows()
    }

    /// The column of one of the variables, and its code for prediction.
    fn variable(&self, variable: &Value) -> Option<(Value, Value)> {
        let position = self.terms.variables.iter().position(|own| own.identical(variable))?;
        let code = self.terms.frozen.as_ref()?.get(position)?;
        Some((self.frame.columns().get(position)?.clone(), code.clone()))
    }

    pub fn response(&self) -> Option<&Value> {
        self.frame.columns().first().filter(|_| self.terms.has_response())
    }

    /// The columns of the variables on the right of the formula.
    pub fn predictors(&self) -> &[Value] {
        self.frame
            .columns()
            .get(usize::from(self.terms.has_response())..self.terms.variables.len())
            .unwrap_or_default()
    }

    pub fn weights(&self) -> Option<&Value> {
        self.frame.column("(weights)")
    }

    /// The sum of the `offset` argument and of the `offset()` terms.
    pub fn offset(&self) -> Result<Option<Vector<f64>>> {
        let in_formula =
            self.terms.offsets.iter().filter_map(|&variable| self.frame.columns().get(variable));
        let mut parts = in_formula.chain(self.frame.column("(offset)")).cloned();
        let Some(first) = parts.next() else { return Ok(None) };
        let sum =
            parts.try_fold(first, |sum, part| Arithmetic::Add.apply(sum, part, &mut Vec::new()))?;
        if !sum.is_number_like() {
            bail!("'offset' must be numeric");
        }
        Ok(Some(sum.into_vector()?.bare()))
    }

    /// The rows that were left out for missing values, as R's `na.action` records them.
    pub fn omitted(&self) -> Option<Value> {
        Value::from(self.frame.clone()).attribute(OMITTED)
    }

    /// The levels of each predictor that is a factor or text: a fit's `xlevels`.
    pub fn levels(&self) -> Result<Value> {
        let names = self.frame.names();
        let named =
            names.iter().skip(usize::from(self.terms.has_response())).zip(self.predictors());
        let categorical =
            named.filter(|(_, column)| Factor::is(column) || column.kind() == Kind::Text);
        let levels: Result<Vec<_>> = categorical
            .map(|(name, column)| Ok((name.clone(), Factor::of(column)?.levels().clone().into())))
            .collect();
        Ok(if self.predictors().is_empty() { Value::Null } else { Value::record(levels?) })
    }
}

/// Evaluates each variable once, and gives `terms` the code that will do the same for new rows.
fn learn(call: &mut Call, terms: &mut Terms, data: &Value, env: &Env) -> Result<Vec<Value>> {
    let evaluated = data.attribute(EVALUATED).and_then(|_| ModelFrame::view(data, env));
    let (mut columns, mut frozen) = (Vec::new(), Vec::new());
    for (position, variable) in terms.variables.iter().enumerate() {
        let (column, mut code, is_new) =
            match (evaluated.as_ref().and_then(|it| it.variable(variable)), &terms.frozen) {
                (Some((column, code)), _) => (column, code, false),
                // As in R, a basis from an earlier fit stays as it was.
                (None, Some(earlier)) => {
                    let (code, plain) = (&earlier[position], forgotten(&earlier[position]));
                    let is_new = plain.is_some();
                    (call.session.eval(code, env)?, plain.unwrap_or_else(|| code.clone()), is_new)
                }
                (None, None) => {
                    let column = call.session.eval(variable, env)?;
                    let code = for_prediction(call, variable, &column, env)?;
                    (column, code, true)
                }
            };
        if is_new && (position > 0 || !terms.has_response()) {
            code = remembering(call, code, &column, env)?;
        }
        columns.push(column);
        frozen.push(code);
    }
    terms.frozen = Some(frozen);
    Ok(columns)
}

/// Where the variables of a model are found: in `data`, and then from `enclosure`.
pub fn scope(call: &mut Call, data: &Value, enclosure: &Env) -> Result<Env> {
    match data {
        Value::Null => Ok(enclosure.clone()),
        Value::List(_) | Value::Environment(_) => call.data_env(data, enclosure),
        _ if data.is_object() && !data.is_function() => call
            .invoke("as.data.frame", args![data])
            .and_then(|frame| call.data_env(&frame, enclosure)),
        _ if data.dim().is_some() => {
            Err(error!("'data' must be a data.frame, not a matrix or an array")
                .hint("convert it with as.data.frame()"))
        }
        _ if data.is_function() => Err(error!("'data' must be a data.frame, environment, or list")
            .hint("this is a function: the data frame of that name may not have been made yet")),
        _ => Err(error!("'data' must be a data.frame, environment, or list").hint(
            match data.as_str() {
                Some(_) => "name the data frame without quotes; read a file first with read.csv()",
                None => "put the values in a data frame under the variable's name, as in data.frame(x = 10)",
            },
        )),
    }
}

fn as_frame(value: Value) -> Result<DataFrame> {
    DataFrame::view(&value).ok_or_else(|| error!("invalid result from na.action"))
}

/// Checks the columns, and names the rows after those of the data or else of the response.
fn assemble(
    names: Vec<Text>,
    columns: Vec<Value>,
    data: &Value,
    has_response: bool,
) -> Result<DataFrame> {
    let data = DataFrame::view(data);
    let rows =
        columns.first().map(Value::row_count).or(data.as_ref().map(DataFrame::rows)).unwrap_or(0);
    for (name, column) in names.iter().zip(&columns) {
        if !column.is_atomic() {
            let error = error!("invalid type ({}) for variable '{name}'", column.type_name());
            return Err(if DataFrame::is(column) {
                error.hint("to use a data frame's columns as one term, convert it with as.matrix()")
            } else {
                error
            });
        } else if column.row_count() != rows {
            return Err(error!("variable lengths differ (found for '{name}')").hint(format!(
                "{name} has {} values, and {} has {rows}",
                column.row_count(),
                names[0]
            )));
        }
    }
    let of_response = || {
        let response = columns.first().filter(|_| has_response)?;
        let labels = response.names().or_else(|| response.dimnames().along(0))?;
        (labels.run().is_some() || Groups::of_elements(&labels).firsts.len() == rows)
            .then(|| labels.into())
    };
    let row_names =
        data.filter(|data| data.rows() == rows).map(|data| data.row_names()).or_else(of_response);
    let frame = DataFrame::new(names.into(), columns, rows);
    Ok(row_names.into_iter().fold(frame, DataFrame::with_row_names))
}

fn without_missing(call: &mut Call, frame: DataFrame, action: Option<&Value>) -> Result<DataFrame> {
    if !frame.columns().iter().any(Value::any_missing) {
        return Ok(frame);
    }
    let action = action.cloned().unwrap_or_else(|| call.session.option("na.action"));
    let function = match action.as_symbol() {
        Some(name) => call.session.function(name, call.env)?,
        None if action.is_null() => return Ok(frame),
        None => action,
    };
    let kept = as_frame(call.apply(&function, args![frame.clone()])?)?;
    // Selecting rows loses attributes, such as those that a polynomial basis keeps.
    let restore = |(kept, whole): (&Value, &Value)| kept.clone().with_marks_of(whole);
    Ok(kept.with_columns(kept.columns().iter().zip(frame.columns()).map(restore).collect()))
}

fn with_levels(frame: &DataFrame, request: &FrameRequest) -> Result<DataFrame> {
    let names = frame.names();
    let adjust = |(name, column): (&Text, &Value)| match (
        request.levels.field(name.as_str()),
        Factor::view(column),
    ) {
        (Some(levels), _) if Factor::is(column) || column.kind() == Kind::Text => {
            conformed(&Factor::of(column)?, levels.coerce()?, name)
        }
        (None, Some(factor)) if request.drop_unused_levels => {
            Ok(factor.without_unused_levels().into())
        }
        _ => Ok(column.clone()),
    };
    Ok(frame.with_columns(names.iter().zip(frame.columns()).map(adjust).collect::<Result<_>>()?))
}

fn conformed(factor: &Factor, levels: Vector<Text>, name: &Text) -> Result<Value> {
    let used = factor.without_unused_levels();
    let known = locate(used.levels(), &levels);
    let new: Vec<&str> = used
        .levels()
        .iter()
        .zip(known)
        .filter(|(_, position)| *position >= levels.len())
        .map(|(level, _)| level.as_str())
        .collect();
    if new.is_empty() {
        return Ok(used.with_levels(levels).into());
    }
    let error = error!(
        "factor {name} has new level{} {}",
        if new.len() > 1 { "s" } else { "" },
        new.join(", ")
    );
    Err(error.hint(format!(
        "the model knows only {}",
        levels.iter().take(20).map(Text::as_str).collect::<Vec<_>>().join(", ")
    )))
}

/// R's word for the way in which a column enters a model.
pub fn data_class(column: &Value) -> Text {
    match (column.kind(), column.matrix_shape()) {
        _ if column.inherits("ordered") => "ordered".into(),
        _ if Factor::is(column) => "factor".into(),
        (Kind::Logical | Kind::Text, _) => column.type_name().into(),
        (_, Some((_, columns))) => format!("nmatrix.{columns}").into(),
        _ if is_time(column) => "other".into(),
        _ => "numeric".into(),
    }
}

/// A model matches its variables by row, so a time series enters as plain numbers.
fn without_times(column: &Value) -> Value {
    if !column.inherits("ts") {
        return column.clone();
    }
    column.clone().with_attributes(column.attributes().without(&[sym::TSP, sym::CLASS]))
}
