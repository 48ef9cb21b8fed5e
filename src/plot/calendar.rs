//! The ticks of an axis of dates.

use jiff::civil::{Date, date};
use jiff::{Span, ToSpan};

const EPOCH: Date = date(1970, 1, 1);

/// Round dates between two days since 1970, each with its label.
pub fn ticks(edges: [f64; 2]) -> Vec<(f64, String)> {
    const MOST: f64 = 7.0;
    let (low, high) = (edges[0].min(edges[1]), edges[0].max(edges[1]));
    let Ok(first) = Span::new().try_days(low as i64).and_then(|days| EPOCH.checked_add(days))
    else {
        return Vec::new();
    };
    let fitting = |steps: &[i16], days: f64| {
        steps.iter().copied().find(|&step| (high - low) / (f64::from(step) * days) <= MOST)
    };
    let (start, step, format) = if let Some(days) = fitting(&[1, 2, 7, 14], 1.0) {
        let since_monday = if days >= 7 { first.weekday().to_monday_zero_offset() } else { 0 };
        (first.saturating_sub(since_monday.days()), days.days(), "%b %d")
    } else if let Some(months) = fitting(&[1, 2, 3, 6], 30.4) {
        (first.first_of_year(), months.months(), if months < 3 { "%b" } else { "%b %Y" })
    } else {
        let years = fitting(&[1, 2, 5, 10, 20, 50, 100, 200, 500], 365.25).unwrap_or(2000);
        (Date::new(first.year() / years * years, 1, 1).unwrap_or(first), years.years(), "%Y")
    };
    let labelled =
        |day: Date| (f64::from((day - EPOCH).get_days()), day.strftime(format).to_string());
    start
        .series(step)
        .map(labelled)
        .take_while(|(day, _)| *day <= high)
        .filter(|(day, _)| *day >= low)
        .collect()
}
