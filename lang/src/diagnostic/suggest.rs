//! "Did you mean".

use super::typo::look_alike;

/// Comparing two names takes time in proportion to the product of their lengths.
const LONGEST_NAME_BYTES: usize = 1000;

/// The candidate nearest to `written`, if it is near enough to be a typo. Ties go to the first in
/// alphabetical order, so the answer does not depend on the order of `candidates`.
pub fn closest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let folded = written.to_lowercase();
    let allowed = written.chars().count() / 3;
    candidates
        .into_iter()
        .filter(|it| *it != written && it.len().max(written.len()) <= LONGEST_NAME_BYTES)
        .map(|candidate| match look_alike(written, candidate) {
            true => (0, candidate),
            false => (strsim::osa_distance(&folded, &candidate.to_lowercase()), candidate),
        })
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate.to_owned())
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn suggests_only_near_names() {
        assert_eq!(closest("сумам", ["цена", "сумма"]).as_deref(), Some("сумма"));
        assert_eq!(closest("X", ["x", "y"]).as_deref(), Some("x"));
        assert_eq!(closest("weight", ["price", "total"]), None);
    }
}
