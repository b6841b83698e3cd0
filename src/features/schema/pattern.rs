//! Regular expressions for the numerals in a range, since numeric keywords do not bind a string.
//! They keep to the syntax that all validators share, and so say `[0-9]`: `\d` may be any script's digit.

/// Inclusive, counted in units of the last digit. `None` is no end.
pub type Interval = (Option<i128>, Option<i128>);

/// The least and the greatest digit in one position.
type Class = (u8, u8);
const ANY_DIGIT: Class = (0, 9);

/// Matches exactly the numerals that lie in one of `intervals`: integers, or with a `scale` decimals that have only
/// zeros after that place. Leading zeros and a minus before zero are allowed, as they are by the reader.
pub fn numerals(intervals: &[Interval], scale: Option<u8>) -> String {
    let mut alternatives = Vec::new();
    for &(least, greatest) in intervals {
        let mut add = |sign: &str, low: i128, high: Option<i128>| {
            if high.is_none_or(|high| low <= high) {
                alternatives.push(format!("{sign}0*{}", group(magnitudes(low, high, scale))));
            }
        };
        let deepest = least.map(|least| -least);
        match (least, greatest) {
            (Some(least @ 1..), _) => add("", least, greatest),
            (_, Some(greatest @ ..0)) => add("-", -greatest, deepest),
            _ => {
                let shared = deepest.into_iter().chain(greatest).min();
                add("-?", 0, shared);
                if let Some(shared) = shared {
                    add("", shared + 1, greatest);
                    add("-", shared + 1, deepest);
                }
            }
        }
    }
    match alternatives.is_empty() {
        true => r"^[^\s\S]$".to_owned(),
        false => format!("^{}$", group(alternatives)),
    }
}

/// Any numeral as a result spells it, with all of its places.
pub fn written(scale: u8) -> String {
    match scale {
        0 => "^-?[0-9]+$".to_owned(),
        _ => format!(r"^-?[0-9]+\.[0-9]{{{scale}}}$"),
    }
}

fn group(alternatives: Vec<String>) -> String {
    match &alternatives[..] {
        [only] => only.clone(),
        _ => format!("({})", alternatives.join("|")),
    }
}

fn magnitudes(low: i128, high: Option<i128>, scale: Option<u8>) -> Vec<String> {
    let unit = 10i128.pow(scale.unwrap_or(0).into());
    let within = |whole: i128, from, to| format!("{whole}{}", fractions(from, to, scale));
    if let Some(high) = high.filter(|high| high / unit == low / unit) {
        return vec![within(low / unit, low % unit, high % unit)];
    }
    // The whole parts that go with any fraction.
    let (first, last) = ((low + unit - 1) / unit, high.map(|high| (high + 1) / unit - 1));
    let opening = (low % unit != 0).then(|| within(low / unit, low % unit, unit - 1));
    let middle = (last.is_none_or(|last| first <= last))
        .then(|| group(wholes(first, last)) + &fractions(0, unit - 1, scale));
    let closing = high.filter(|high| (high + 1) % unit != 0).map(|high| within(high / unit, 0, high % unit));
    [opening, middle, closing].into_iter().flatten().collect()
}

fn wholes(low: i128, high: Option<i128>) -> Vec<String> {
    let width = |number: i128| number.checked_ilog10().unwrap_or(0) + 1;
    let exactly = |from, to| classes(from, to, width(from)).into_iter().map(|row| print(&row));
    if let Some(high) = high.filter(|high| width(*high) == width(low)) {
        return exactly(low, high).collect();
    }
    // The widths of which every numeral is in range.
    let is_round = low == 0 || low == 10i128.pow(width(low) - 1);
    let (narrowest, widest) = (width(low) + u32::from(!is_round), high.map(|high| width(high + 1) - 1));
    let mut alternatives = Vec::new();
    if !is_round {
        alternatives.extend(exactly(low, 10i128.pow(width(low)) - 1));
    }
    if widest.is_none_or(|widest| narrowest <= widest) {
        let upto = |less: u32| widest.map(|widest| (widest - less).to_string()).unwrap_or_default();
        alternatives.push(match low {
            0 => format!("[0-9]{{1,{}}}", upto(0)),
            _ => format!("[1-9][0-9]{{{},{}}}", narrowest - 1, upto(1)),
        });
    }
    if let Some(high) = high.filter(|high| Some(width(*high)) != widest) {
        alternatives.extend(exactly(10i128.pow(width(high) - 1), high));
    }
    alternatives
}

/// What follows the whole part. Digits that may be zeros may also be left off the end.
fn fractions(low: i128, high: i128, scale: Option<u8>) -> String {
    let Some(scale) = scale.filter(|scale| *scale > 0) else {
        return scale.map_or("", |_| r"(\.0+)?").to_owned();
    };
    let fraction = |row: Vec<Class>| {
        if row.iter().all(|class| *class == ANY_DIGIT) {
            return format!(r"(\.[0-9]{{1,{scale}}}0*)?");
        }
        match row.iter().rposition(|class| class.0 > 0) {
            Some(last) => format!(r"\.{}{}0*", print(&row[..=last]), optional(&row[last + 1..])),
            None => format!(r"(\.{}{}0*)?", print(&row[..1]), optional(&row[1..])),
        }
    };
    group(classes(low, high, scale.into()).into_iter().map(fraction).collect())
}

/// Any beginning of `row`.
fn optional(row: &[Class]) -> String {
    match row {
        [] => String::new(),
        [_] => format!("{}?", print(row)),
        [first, rest @ ..] if rest.iter().all(|class| class == first) => {
            format!("{}{{0,{}}}", print(&row[..1]), row.len())
        }
        [_, rest @ ..] => format!("({}{})?", print(&row[..1]), optional(rest)),
    }
}

/// Rows that together cover `low..=high`, written with `width` digits.
fn classes(mut low: i128, high: i128, width: u32) -> Vec<Vec<Class>> {
    let mut rows = Vec::new();
    while low <= high {
        let fits = |free: &u32| low % 10i128.pow(*free) == 0 && low + 10i128.pow(*free) - 1 <= high;
        let free = (0..width).rev().find(fits).unwrap_or(0);
        let step = 10i128.pow(free);
        let digit = |place: u32| (low / 10i128.pow(place) % 10) as u8;
        let count = ((high - low + 1) / step).min((10 - digit(free)).into());
        let class = |place: u32| match place.cmp(&free) {
            std::cmp::Ordering::Greater => (digit(place), digit(place)),
            std::cmp::Ordering::Equal => (digit(place), digit(place) + count as u8 - 1),
            std::cmp::Ordering::Less => ANY_DIGIT,
        };
        rows.push((0..width).rev().map(class).collect());
        low += count * step;
    }
    rows
}

fn print(row: &[Class]) -> String {
    let run = |run: &[Class]| match (run[0], run.len()) {
        ((low, high), count) if low == high => low.to_string().repeat(count),
        ((low, high), 1) => format!("[{low}-{high}]"),
        ((low, high), count) => format!("[{low}-{high}]{{{count}}}"),
    };
    row.chunk_by(|a, b| a == b).map(run).collect()
}
