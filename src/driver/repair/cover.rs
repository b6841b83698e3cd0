//! The few restrictions that rule out every failing input and keep the most passing ones.

use flang_lang::ir::Value;

use super::samples::Samples;

const MOST_RESTRICTIONS: usize = 4;
/// How many unfinished sets are extended at each step.
const BEAM: usize = 12;
/// One more restriction must pay for itself by this factor.
const PRICE_OF_LENGTH: f64 = 0.75;
/// A repair that keeps less than this share of the passing inputs guts the claim.
const LEAST_SHARE: f64 = 0.15;

pub struct Restriction {
    /// At most one restriction of a group is chosen.
    group: Option<usize>,
    allowed: Allowed,
}

/// Which of the samples are allowed.
#[derive(Clone, Default)]
struct Allowed {
    passing: Vec<bool>,
    failing: Vec<bool>,
}

impl Restriction {
    pub fn new(group: Option<usize>) -> Restriction {
        Restriction { group, allowed: Allowed::default() }
    }

    /// Judges the samples that it has not seen yet.
    pub fn catch_up(&mut self, samples: &Samples, mut allows: impl FnMut(&[Value]) -> bool) {
        let Allowed { passing, failing } = &mut self.allowed;
        for (known, inputs) in [(passing, &samples.passing), (failing, &samples.failing)] {
            known.extend(inputs[known.len()..].iter().map(|input| allows(input)));
        }
    }
}

impl Allowed {
    fn and(&self, other: &Allowed) -> Allowed {
        let both = |a: &[bool], b: &[bool]| a.iter().zip(b).map(|(a, b)| a & b).collect();
        Allowed { passing: both(&self.passing, &other.passing), failing: both(&self.failing, &other.failing) }
    }
}

fn share(flags: &[bool]) -> f64 {
    flags.iter().filter(|flag| **flag).count() as f64 / flags.len().max(1) as f64
}

/// Positions in `restrictions`, rising. Of equally good sets, that of earlier restrictions wins.
pub fn best(restrictions: &[Restriction], samples: &Samples, tried: &[Vec<usize>]) -> Option<Vec<usize>> {
    let everything =
        Allowed { passing: vec![true; samples.passing.len()], failing: vec![true; samples.failing.len()] };
    let mut beam = vec![(Vec::<usize>::new(), everything)];
    let mut best = None;
    let mut best_score = 0.0;
    let mut price = 1.0;
    for _ in 0..MOST_RESTRICTIONS {
        let mut unfinished = Vec::new();
        for (chosen, allowed) in &beam {
            // Some member of any finished set rules this input out.
            let target = allowed.failing.iter().position(|is_allowed| *is_allowed);
            for (at, restriction) in restrictions.iter().enumerate() {
                let group = restriction.group;
                let has_rival = group.is_some() && chosen.iter().any(|it| restrictions[*it].group == group);
                if has_rival || target.is_some_and(|target| restriction.allowed.failing[target]) {
                    continue;
                }
                let mut chosen = [chosen.as_slice(), &[at]].concat();
                let allowed = allowed.and(&restriction.allowed);
                chosen.sort_unstable();
                let (kept, missed) = (share(&allowed.passing), share(&allowed.failing));
                if kept < LEAST_SHARE || kept * price <= best_score {
                    continue;
                }
                if missed > 0.0 {
                    unfinished.push((kept * (1.0 - missed), chosen, allowed));
                } else if !tried.contains(&chosen) {
                    (best_score, best) = (kept * price, Some(chosen));
                }
            }
        }
        unfinished.sort_by(|a, b| b.0.total_cmp(&a.0));
        beam = unfinished.into_iter().take(BEAM).map(|(_, chosen, allowed)| (chosen, allowed)).collect();
        price *= PRICE_OF_LENGTH;
    }
    best
}

/// All of `restrictions` but those that the failing samples can do without, of which the earlier go first. If that
/// set has been tried, all of them.
pub fn needed(restrictions: &[Restriction], samples: &Samples, tried: &[Vec<usize>]) -> Option<Vec<usize>> {
    let bans = |restriction: &Restriction, sample: usize| usize::from(!restriction.allowed.failing[sample]);
    let mut banned_by: Vec<usize> = (0..samples.failing.len())
        .map(|sample| restrictions.iter().map(|it| bans(it, sample)).sum())
        .collect();
    let all = Vec::from_iter(0..restrictions.len());
    let mut kept = all.clone();
    kept.retain(|at| {
        let own = |sample: usize| bans(&restrictions[*at], sample);
        let is_needed = banned_by.iter().enumerate().any(|(sample, count)| *count == 1 && own(sample) == 1);
        if !is_needed {
            banned_by.iter_mut().enumerate().for_each(|(sample, count)| *count -= own(sample));
        }
        is_needed
    });
    [kept, all].into_iter().find(|set| !set.is_empty() && !tried.contains(set))
}
