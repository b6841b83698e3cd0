//! Keys that were meant for a field. Ignoring one as an extra key would make that field pass for absent.

/// Fewer letters than these make another word by one replaced letter, and by two edits.
const LETTERS_FOR_A_REPLACEMENT: usize = 5;
const LETTERS_FOR_TWO_EDITS: usize = 7;

/// Whether they differ only by case, separators or a small typo.
pub fn is_typo(key: &str, field: &str) -> bool {
    // Most keys are told apart here, with no allocation.
    let [(key_count, key_set), (field_count, field_set)] = [key, field].map(|name| {
        letters(name).fold((0usize, 0u64), |(count, set), it| (count + 1, set | 1 << (it as u32 % 64)))
    });
    if key_count.abs_diff(field_count) > 2 || (key_set ^ field_set).count_ones() > 4 {
        return false;
    }
    let [one, other] = [key, field].map(|name| letters(name).collect::<Vec<_>>());
    let length = key_count.max(field_count);
    let start = one.iter().zip(&other).take_while(|(a, b)| a == b).count();
    let end = one[start..].iter().rev().zip(other[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    // A short word with another first letter is another word: `tax_rate` and `max_rate`.
    let starts_alike =
        start > 0 || field.chars().take_while(|it| it.is_alphanumeric()).count() > LETTERS_FOR_A_REPLACEMENT;
    match [&one, &other].map(|name| &name[start..name.len() - end]) {
        [[], []] => key_count > 0,
        [[a, b], [c, d]] if (a, b) == (d, c) => length > 2,
        [[], [_]] | [[_], []] => length > 4 || length == 4 && start > 0,
        [[a], [b]] => {
            length >= LETTERS_FOR_A_REPLACEMENT && starts_alike && !(a.is_numeric() && b.is_numeric())
        }
        // Two letters together are a word or a prefix: `created_at` and `created_by`.
        [a, b] if a.len().max(b.len()) <= 2 => false,
        [a, b] => {
            length >= LETTERS_FOR_TWO_EDITS
                && strsim::osa_distance(&String::from_iter(a), &String::from_iter(b)) <= 2
        }
    }
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    let lowered = name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase);
    lowered.map(|letter| if letter == 'ё' { 'е' } else { letter })
}

#[cfg(test)]
mod tests {
    use super::is_typo;

    #[test]
    fn a_typo_is_told_from_another_word() {
        #[rustfmt::skip]
        let typos = [
            ("zipCode", "zip_code"), ("ZIP-CODE", "zip code"), ("ID", "id"), ("_id", "id"), ("Счет", "счёт"),
            ("emial", "email"), ("tpi", "tip"), ("emal", "email"), ("notes", "note"), ("nte", "note"),
            ("coupan", "coupon"), ("fiscount", "discount"), ("adres", "address"), ("скитка", "скидка"),
        ];
        #[rustfmt::skip]
        let others = [
            ("ip", "id"), ("x", "y"), ("max", "tax"), ("date", "rate"), ("data", "date"), ("page", "age"),
            ("batch", "match"), ("line1", "line2"), ("created_by", "created_at"), ("min_amount", "max_amount"),
            ("max_rate", "tax_rate"), ("customer_id", "customer"), ("updated_at", "created_at"), ("+", "-"),
        ];
        for (pairs, expected) in [(typos, true), (others, false)] {
            pairs.iter().for_each(|(key, field)| assert_eq!(is_typo(key, field), expected, "{key}, {field}"));
        }
    }
}
