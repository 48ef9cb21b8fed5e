//! `reshape`: repeated measurements side by side (wide), or one to a row (long).

use super::bind::stacked;
use crate::eval::{Builtin, Call};
use crate::library::factors::crossing::indices_along;
use crate::system::memory::room_for;
use crate::value::group::{Groups, distinct, match_values};
use crate::value::subscript::{NOWHERE, Positions, resolve};
use crate::value::{Arg, DataFrame, Kind, Result, Text, Value, Vector};
use crate::{args, bail, error};

pub const BUILTINS: &[Builtin] = &[Builtin::new(
    "reshape(data, varying = NULL, v.names = NULL, timevar = \"time\", idvar = \"id\", \
     ids = 1L:NROW(data), times = seq_along(varying[[1L]]), drop = NULL, direction, \
     new.row.names = NULL, sep = \".\", split)",
    reshape,
)
.unsupported(&["split"])
.inert(&["varying", "v.names", "timevar", "idvar", "ids", "times"])
.help("Moves repeated measurements between one row for each subject and one row for each time.")
.example(
    "reshape(data.frame(id = 1:2, x.1 = 3:4, x.2 = 5:6), direction = \"long\", varying = 2:3)",
)];

const WIDE_RECORD: &str = "reshapeWide";
const LONG_RECORD: &str = "reshapeLong";

/// What belongs where. An earlier `reshape` leaves one on its result, so that it can be undone.
struct Design {
    timevar: Text,
    idvar: Vector<Text>,
    /// The measured variables, as the long form calls them.
    measures: Option<Vector<Text>>,
    /// For each measure, its columns in the wide form.
    varying: Option<Vec<Vector<Text>>>,
    times: Option<Value>,
}

fn reshape(call: &mut Call) -> Result<Value> {
    let mut data: DataFrame = call.arg("data")?;
    let record = |name| Value::from(data.clone()).attribute(name);
    let (to_long, record) = match call.given::<String>("direction")?.as_deref() {
        Some("long") => (true, record(WIDE_RECORD).filter(|_| !call.supplied("varying"))),
        Some("wide") => (
            false,
            record(LONG_RECORD).filter(|_| !call.supplied("timevar") && !call.supplied("idvar")),
        ),
        Some(_) => bail!("'direction' must be \"wide\" or \"long\""),
        None if record(WIDE_RECORD).is_some() => (true, record(WIDE_RECORD)),
        None if record(LONG_RECORD).is_some() => (false, record(LONG_RECORD)),
        None => bail!("argument \"direction\" is missing, with no default"),
    };
    let mut setting = |name: &str| match &record {
        Some(record) => Ok(record.field(name).cloned().and_then(Value::non_null)),
        None if name == "times" => call.given::<Value>(name),
        None => call.optional::<Value>(name),
    };
    let (varying, times) = (setting("varying")?, setting("times")?);
    let mut design = Design {
        timevar: setting("timevar")?.and_then(|name| name.first()).unwrap_or_default(),
        idvar: setting("idvar")?.unwrap_or_default().into_vector()?,
        measures: setting("v.names")?.map(Value::into_vector).transpose()?,
        varying: None,
        times,
    };
    let separator: String = call.arg("sep")?;
    if let Some(varying) = varying {
        design.read_varying(&varying, &data.names(), &separator)?;
    }
    let dropped = column_names(&call.value("drop")?, &data.names(), true)?;
    data = without(&data, &dropped);
    let result = if to_long {
        lengthen(call, &data, design)?
    } else {
        widen(call, &data, design, &separator)?
    };
    match call.optional::<Value>("new.row.names")? {
        Some(names) => call.invoke("row.names<-", args![result, "value" => names]),
        None => Ok(result),
    }
}

/// Columns given by name or by number, as names.
fn column_names(given: &Value, names: &Vector<Text>, must_exist: bool) -> Result<Vector<Text>> {
    let chosen = resolve(given, names.len(), Some(names))?;
    match given.kind() {
        Kind::Text if !must_exist => Ok(given.coerce()?.bare()),
        _ if chosen.iter().any(|j| j >= names.len()) => bail!("undefined columns selected"),
        _ => Ok(chosen.gather(names)),
    }
}

fn without(data: &DataFrame, dropped: &[Text]) -> DataFrame {
    data.select_columns(&Positions::of_true(
        data.names().iter().map(|name| !dropped.contains(name)),
    ))
}

fn column<'a>(data: &'a DataFrame, name: &Text) -> Result<&'a Value> {
    data.column(name.as_str()).ok_or_else(|| {
        error!("undefined columns selected").hint(format!("no column is named \"{name}\""))
    })
}

impl Design {
    /// A list has the columns of each measure. A vector or a matrix goes through the measures for
    /// each time in turn.
    fn read_varying(&mut self, given: &Value, names: &Vector<Text>, separator: &str) -> Result<()> {
        if let Some(groups) = given.elements::<Value>() {
            self.varying = Some(
                groups
                    .iter()
                    .map(|group| column_names(group, names, false))
                    .collect::<Result<_>>()?,
            );
            self.times = self.times.take().or(given.attribute("times"));
            return Ok(());
        }
        let columns = column_names(&given.clone().bare(), names, false)?;
        let Some(count) =
            given.matrix_shape().map(|(rows, _)| rows).or(self.measures.as_ref().map(Vector::len))
        else {
            return self.guess(&columns, separator);
        };
        if count == 0 || !columns.len().is_multiple_of(count) {
            bail!("length of 'v.names' does not evenly divide length of 'varying'");
        }
        self.varying = Some(
            (0..count).map(|k| columns.iter().skip(k).step_by(count).cloned().collect()).collect(),
        );
        Ok(())
    }

    /// Reads the measures and the times out of names such as "x.1" or, with no separator, "x1".
    fn guess(&mut self, columns: &[Text], separator: &str) -> Result<()> {
        let parted = |name: &Text| {
            let name = name.as_str();
            let digit = || {
                name.as_bytes()
                    .windows(2)
                    .position(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit())
            };
            let (stem, time) = if separator.is_empty() {
                name.split_at(digit()? + 1)
            } else {
                name.split_once(separator)?
            };
            Some((Text::from(stem), Text::from(time)))
        };
        let Some((stems, times)) =
            columns.iter().map(parted).collect::<Option<(Vec<Text>, Vec<Text>)>>()
        else {
            return Err(error!("failed to guess time-varying variables from their names")
                .hint("give v.names, or the sep that stands between each name and its time"));
        };

        let (measures, times) = (distinct(&stems), Value::from(distinct(&times)));
        let of_measure = |measure: &Text| {
            columns
                .iter()
                .zip(&stems)
                .filter(|(_, stem)| *stem == measure)
                .map(|(name, _)| name.clone())
                .collect()
        };
        self.varying = Some(measures.iter().map(of_measure).collect());
        self.measures = Some(measures);
        let numbers = times.clone().coerce_to(Kind::Real)?;
        self.times.get_or_insert(if numbers.any_missing() { times } else { numbers });
        Ok(())
    }
}

fn lengthen(call: &mut Call, data: &DataFrame, design: Design) -> Result<Value> {
    let Some(varying) = design
        .varying
        .filter(|varying| !varying.is_empty() && !varying.iter().any(Vector::is_empty))
    else {
        bail!("no 'reshapeWide' attribute, must specify 'varying'")
    };
    let times = design.times.unwrap_or_else(|| Value::Integers(Vector::counting(varying[0].len())));
    let measures = design
        .measures
        .unwrap_or_else(|| varying.iter().map(|columns| columns[0].clone()).collect());
    if varying.iter().any(|columns| columns.len() != varying[0].len()) {
        bail!("'varying' arguments must be the same length");
    } else if times.len() != varying[0].len() {
        bail!("'lengths(varying)' must all match 'length(times)'");
    } else if measures.len() != varying.len() {
        bail!("'varying' must have one set of columns for each of 'v.names'");
    }
    let extents = [data.rows(), times.len()];
    let [rows, occasions] =
        [0, 1].map(|d| Positions::from(Vec::from_iter(indices_along(&extents, d))));
    let wide_names: Vec<Text> = varying.iter().flatten().cloned().collect();
    let mut long = Value::from(without(data, &wide_names).select_rows(&rows)?);
    let time = times.select_rows(&occasions)?.with_names(None);
    if !design.timevar.is_empty() {
        long.set_field(design.timevar.as_str(), &time)?;
    }
    for (measure, columns) in measures.iter().zip(&varying) {
        let pieces: Vec<Value> =
            columns.iter().map(|name| column(data, name).cloned()).collect::<Result<_>>()?;
        long.set_field(measure.as_str(), stacked(call, &pieces)?)?;
    }
    if let [name] = &design.idvar[..]
        && data.column(name.as_str()).is_none()
    {
        let ids = call.given("ids")?.unwrap_or(Value::Integers(Vector::counting(data.rows())));
        long.set_field(name.as_str(), ids.select_rows(&rows)?)?;
    }
    if !call.supplied("new.row.names") {
        let parts = design.idvar.iter().map(|name| long.field(name.as_str()).into()).chain([time]);
        let labels =
            call.invoke("paste", parts.map(Arg::positional).chain(args!["sep" => "."]).collect())?;
        long = call.invoke("row.names<-", args![long, "value" => labels])?;
    }
    let varying = Value::record(measures.iter().cloned().zip(varying.into_iter().map(Value::from)))
        .with_attribute("v.names", measures.clone())
        .with_attribute("times", times);
    let record = [
        ("varying", varying),
        ("v.names", measures.into()),
        ("idvar", design.idvar.into()),
        ("timevar", design.timevar.into()),
    ];
    Ok(long.with_attribute(LONG_RECORD, Value::record(record)))
}

fn widen(call: &mut Call, data: &DataFrame, design: Design, separator: &str) -> Result<Value> {
    let time = column(data, &design.timevar)?;
    let ids: Vec<Value> =
        design.idvar.iter().map(|name| column(data, name).cloned()).collect::<Result<_>>()?;
    let (subjects, times) =
        (Groups::of_rows(&ids, data.rows())?, time.select_rows(&Groups::of(time)?.firsts.into())?);
    let given_measures = design.measures.clone();
    let is_measure = |name: &&Text| **name != design.timevar && !design.idvar.contains(name);
    let measures = design
        .measures
        .clone()
        .unwrap_or_else(|| data.names().iter().filter(is_measure).cloned().collect());
    room_for::<usize>(subjects.firsts.len().saturating_mul(times.len()))?;
    let mut sources = vec![vec![NOWHERE; subjects.firsts.len()]; times.len()];
    let (labels, mut repeated) = (call.as_texts(&times)?, None);
    for (row, (occasion, &subject)) in
        match_values(time, &times)?.into_iter().zip(&subjects.ids).enumerate()
    {
        match sources.get_mut(occasion).map(|rows| &mut rows[subject as usize]) {
            Some(source) if *source == NOWHERE => *source = row,
            _ => repeated = repeated.or(labels.at(occasion)),
        }
    }
    if let Some(label) = repeated {
        call.warn(format!("multiple rows match for {}={label}: first taken", design.timevar))?;
    }
    let constant = without(data, &[&measures[..], std::slice::from_ref(&design.timevar)].concat());
    let mut wide = Value::from(constant.select_rows(&subjects.firsts.into())?);
    let mut new_names = Vec::new();
    for (occasion, rows) in sources.into_iter().map(Positions::from).enumerate() {
        for (k, measure) in measures.iter().enumerate() {
            let given = design.varying.as_ref().and_then(|varying| varying.get(k)?.at(occasion));
            let name =
                given.unwrap_or_else(|| format!("{measure}{separator}{}", labels[occasion]).into());
            wide.set_field(name.as_str(), column(data, measure)?.select_rows(&rows)?)?;
            new_names.push(name);
        }
    }
    let varying = Value::from(new_names).with_dim(&[measures.len(), times.len()]);
    let record = [
        ("v.names", given_measures.into()),
        ("timevar", design.timevar.into()),
        ("idvar", design.idvar.into()),
        ("times", times),
        ("varying", varying),
    ];
    Ok(wide.with_attribute(WIDE_RECORD, Value::record(record)))
}
