//! JSON text for people to read.

/// Indents compact JSON by two spaces. Parsing it again would round the numbers.
pub fn indent(json: &str) -> String {
    let mut text = String::new();
    let mut depth = 0;
    let mut in_string = false;
    let mut escaped = false;
    let mut characters = json.chars().peekable();
    let new_line =
        |text: &mut String, depth| text.extend(std::iter::once("\n").chain(std::iter::repeat_n("  ", depth)));
    while let Some(character) = characters.next() {
        if !in_string && "]}".contains(character) {
            depth -= 1;
            new_line(&mut text, depth);
        }
        text.push(character);
        match character {
            '"' if !escaped => in_string = !in_string,
            _ if in_string => {}
            ':' => text.push(' '),
            ',' => new_line(&mut text, depth),
            '[' | '{' => match characters.next_if(|next| "]}".contains(*next)) {
                Some(closer) => text.push(closer),
                None => {
                    depth += 1;
                    new_line(&mut text, depth);
                }
            },
            _ => {}
        }
        escaped = !escaped && character == '\\';
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn indenting_matches_serde() {
        let value = serde_json::json!({ "a": [], "b\\": [{ "c": "\"{,:", "d": {} }, 1] });
        assert_eq!(super::indent(&value.to_string()), format!("{value:#}"));
    }
}
