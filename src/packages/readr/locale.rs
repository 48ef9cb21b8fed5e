//! How a country writes numbers and dates, and encodes its text.

use crate::args;
use crate::bail;
use crate::eval::{Builtin, Call, component};
use crate::library::dates::zones::Zone;
use crate::library::io::input::given_encoding;
use crate::library::io::table::{Numerals, Spelling, single_byte};
use crate::value::{Result, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "locale(date_names = \"en\", date_format = \"%AD\", time_format = \"%AT\", \
         decimal_mark = \".\", grouping_mark = \",\", tz = \"UTC\", encoding = \"UTF-8\", \
         asciify = FALSE)",
        locale,
    )
    .unsupported(&["date_names", "asciify"])
    .help("The decimal mark, the format of dates and the encoding of a file.")
    .example("parse_double(\"1,5\", locale = locale(decimal_mark = \",\"))"),
    Builtin::new("default_locale()", |call| match call.session.option("readr.default_locale") {
        Value::Null => call.invoke("locale", args![]),
        chosen => Ok(chosen),
    })
    .help("The locale of a reader that is given none.")
    .example("default_locale()$decimal_mark"),
];

pub struct Locale {
    pub numbers: Spelling,
    pub grouping: char,
    pub date_format: String,
    pub time_format: String,
    pub zone: Zone,
    /// `None` leaves it to be worked out.
    pub encoding: Option<String>,
}

impl Locale {
    /// The argument `locale`.
    pub fn of(call: &mut Call) -> Result<Self> {
        let locale = call.value("locale")?;
        let text = |name| component::<String>(&locale, name);
        let decimal = if text("decimal_mark")? == "," { b',' } else { b'.' };
        Ok(Self {
            numbers: Spelling { numerals: Numerals::KeepWhole, ..Spelling::of_numbers(decimal) },
            grouping: text("grouping_mark")?.chars().next().unwrap_or('\n'),
            date_format: text("date_format")?,
            time_format: text("time_format")?,
            zone: Zone::in_session(call, &text("tz")?)?,
            encoding: Some(text("encoding")?).filter(|name| name != "UTF-8"),
        })
    }

    pub fn use_decimal_comma(&mut self) {
        if self.numbers.decimal == b'.' {
            self.numbers.decimal = b',';
            self.grouping = '.';
        }
    }
}

fn locale(call: &mut Call) -> Result<Value> {
    let grouping = call.given::<String>("grouping_mark")?;
    let decimal = match single_byte(call, "decimal_mark")? {
        _ if !call.supplied("decimal_mark") && grouping.as_deref() == Some(".") => ",",
        Some(b'.') => ".",
        Some(b',') => ",",
        _ => bail!("`decimal_mark` must be \".\" or \",\""),
    };
    let grouping = grouping.unwrap_or_else(|| if decimal == "," { "." } else { "," }.into());
    if grouping == decimal {
        bail!("`decimal_mark` and `grouping_mark` must be different");
    }
    let encoding: String = call.arg("encoding")?;
    given_encoding(Some(&encoding))?;
    let fields = [
        ("date_format", call.value("date_format")?),
        ("time_format", call.value("time_format")?),
        ("decimal_mark", decimal.into()),
        ("grouping_mark", grouping.into()),
        ("tz", call.value("tz")?),
        ("encoding", encoding.into()),
    ];
    Ok(Value::record(fields).with_class(&["locale"]))
}
