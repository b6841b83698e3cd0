//! The figures as a Markdown table, printed as they come.

use std::time::Duration;

pub struct Table {
    missed: bool,
}

/// What a figure is held against.
pub struct Baseline<'a> {
    pub name: &'a str,
    pub time: Duration,
}

impl Table {
    pub fn start() -> Table {
        println!("| Work | Figure | Baseline | Its figure | Ratio | Target | Met |");
        println!("|---|---|---|---|---|---|---|");
        Table { missed: false }
    }

    pub fn has_missed_a_target(&self) -> bool {
        self.missed
    }

    /// A time that may be at most `limit` times its baseline.
    pub fn relative(&mut self, work: &str, time: Duration, baseline: &Baseline, limit: f64) {
        let ratio = time.div_duration_f64(baseline.time);
        let against = format!("{} | {:.1?} | {ratio:.2}", baseline.name, baseline.time);
        self.row(work, &format!("{time:.1?}"), &against, &format!("ratio ≤ {limit}"), ratio <= limit);
    }

    /// A figure whose target is in its own units.
    pub fn absolute(&mut self, work: &str, figure: &str, target: &str, is_met: bool) {
        self.row(work, figure, "— | — | —", target, is_met);
    }

    /// `count` things done in `time`, of which at least `least` should be done in a second.
    pub fn rate(&mut self, work: &str, count: usize, time: Duration, least: u32) {
        let rate = count as f64 / time.as_secs_f64();
        let figure = format!("{time:.1?}, {} a second", grouped(rate as usize));
        let target = format!("≥ {} a second", grouped(least as usize));
        self.absolute(work, &figure, &target, rate >= f64::from(least));
    }

    fn row(&mut self, work: &str, figure: &str, against: &str, target: &str, is_met: bool) {
        self.missed |= !is_met;
        println!("| {work} | {figure} | {against} | {target} | {} |", if is_met { "yes" } else { "NO" });
    }
}

/// With commas between the thousands.
pub fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
