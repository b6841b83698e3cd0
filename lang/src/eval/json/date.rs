//! The library's dates as `"2026-01-31"`.

use crate::diagnostic::Lang;
use crate::ir::{DataId, Program, Type, Value};

/// Matches exactly what [`parse`] reads: the days that exist in the years 1 to 9999.
pub const DATE_PATTERN: &str = concat!(
    "^(([0-9]{3}[1-9]|[0-9]{2}[1-9]0|[0-9][1-9]00|[1-9]000)-",
    "((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)",
    "|([0-9]{2}(0[48]|[2468][048]|[13579][26])|(0[48]|[2468][048]|[13579][26])00)-02-29)$"
);

/// Whether it is the `«Date»` of `«Date and time»`.
pub fn is_date(program: &Program, data: DataId) -> bool {
    let data = &program[data];
    let has_three_numbers = |fields: &[crate::ir::Field]| {
        fields.iter().map(|it| (program.name_in(it.name, Lang::En), &it.ty)).eq([
            ("year", &Type::NUMBER),
            ("month", &Type::NUMBER),
            ("day", &Type::NUMBER),
        ])
    };
    program.stored_name(data.name) == "Календарный день"
        && matches!(data.constructors[..], [only] if has_three_numbers(&program[only].fields))
}

/// The year, the month and the day.
pub(super) fn parse(text: &str) -> Option<Vec<Value>> {
    let number = |digits: std::ops::Range<usize>| Some(Value::Number(text.get(digits)?.parse().ok()?));
    let fields = vec![number(0..4)?, number(5..7)?, number(8..10)?];
    (write(&fields)? == text).then_some(fields)
}

pub(super) fn write(fields: &[Value]) -> Option<String> {
    let whole = |at: usize, greatest: u16| match fields[at] {
        Value::Number(it) if it.fract() == 0.0 && (1.0..=greatest.into()).contains(&it) => Some(it as u16),
        _ => None,
    };
    let (year, month) = (whole(0, 9999)?, whole(1, 12)?);
    let days = match month {
        2 => 28 + u16::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    Some(format!("{year:04}-{month:02}-{:02}", whole(2, days)?))
}
