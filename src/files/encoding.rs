//! Bytes to text, for every file that people save: sources, facts and settings.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use flang_lang::diagnostic::Bilingual;

/// Reads UTF-8, or UTF-16 by its BOM, and drops the BOM. UTF-8 is not copied.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Bilingual> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    // UTF-16 without a BOM can pass for UTF-8, and UTF-32 for UTF-16, but then the text has NULs.
    if !is_malformed && !text.contains('\0') {
        return Ok(text);
    }
    // This reading stops at the first malformed byte.
    let mut readable = String::with_capacity(text.len() + char::MAX.len_utf8());
    _ = UTF_8.new_decoder().decode_to_string_without_replacement(bytes, &mut readable, true);
    let line = 1 + readable.chars().take_while(|it| *it != '\0').filter(|it| *it == '\n').count();
    Err(Bilingual::from_fn(|lang| {
        let advice = if readable.contains('\0') {
            lang.pick(", без символов NUL", ", with no NUL characters")
        } else {
            ""
        };
        say!(
            lang,
            "текст не в UTF-8 (строка {line}): сохраните его в UTF-8{advice}",
            "the text is not UTF-8 (line {line}): save it as UTF-8{advice}"
        )
    }))
}

/// `text` in the encoding that [`decode`] finds in `original`, with a BOM if that has one.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, bom) = Encoding::for_bom(original).unwrap_or((UTF_8, 0));
    if encoding == UTF_8 {
        return [&original[..bom], text.as_bytes()].concat();
    }
    let order = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
    original[..bom].iter().copied().chain(text.encode_utf16().flat_map(order)).collect()
}

pub fn has_utf16_bom(start: &[u8]) -> bool {
    Encoding::for_bom(start).is_some_and(|(encoding, _)| encoding != UTF_8)
}

#[cfg(test)]
mod tests {
    use super::*;
    use flang_lang::diagnostic::{Lang, Localize};

    #[test]
    fn utf8_is_borrowed_even_with_a_bom() {
        for (bytes, text) in [("\u{feff}ёж", "ёж"), ("a\u{fffd}", "a\u{fffd}"), ("", "")] {
            assert!(matches!(decode(bytes.as_bytes()), Ok(Cow::Borrowed(read)) if read == text));
        }
    }

    #[test]
    fn the_line_that_cannot_be_read_is_named() {
        let cases: [(&[u8], usize); 8] = [
            (b"\xEF\xBF\xBD is a real character\n\n\xFF", 3),
            (b"a\n\xEC\xEE\xE4\xF3\xEB\xFC \xAB\xCC\xBB", 2),
            (b"\xD0\xB0\xD0\xB0\n\n\xD0", 3),
            (b"\xFF\xFEa\0\n\0b", 2),
            (b"\xFF\xFE\x00\xD8a\0", 1),
            (b"\xFF\xFE\0\0a\0\0\0", 1),
            (b"a\0b\0", 1),
            (b"\x04\x30\0\n", 1),
        ];
        for (bytes, line) in cases {
            let message = decode(bytes).unwrap_err().localize(Lang::En);
            assert!(
                message.starts_with(&format!("the text is not UTF-8 (line {line}): save it as UTF-8")),
                "{message}"
            );
        }
        assert!(decode(b"a\0").unwrap_err().localize(Lang::En).ends_with("with no NUL characters"));
    }
}
