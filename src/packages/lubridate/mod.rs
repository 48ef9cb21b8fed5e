//! The package lubridate: reading dates in any layout, their parts, and arithmetic on the calendar.
//!
//! Its three kinds of span are S3 objects here, laid out so that rows can be picked from them with
//! no method: a duration is seconds, an interval is a complex number whose parts are its ends, and
//! a period is a list with six numbers for each element.

mod times;

crate::builtin_modules! {
    files {
        mod arithmetic;
        mod conversion;
        mod durations;
        mod intervals;
        mod parsing;
        mod parts;
        mod periods;
        mod rounding;
        mod spans;
        mod updating;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("lubridate", "1.9.5", "Dates made easier", BUILTINS)
    .reexporting(&[("dplyr", &["intersect", "setdiff", "union"])])
    .lacking(
        "cyclic_encoding fit_to_timeline guess_formats int_diff pretty_dates reclass_date \
         reclass_timespan stamp stamp_date stamp_time",
    );
