//! Bytes to text, for every file that people save: sources, facts and settings.

use std::borrow::Cow;

use flang_lang::diagnostic::problem::Undecodable;
use flang_lang::diagnostic::{Bilingual, Localize};

/// How much of a file without a BOM is looked at to tell UTF-16.
const SAMPLE_BYTES: usize = 256;

/// Reads UTF-8 or UTF-16, and drops a BOM. UTF-8 is not copied. The error names the cause and the fix.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Bilingual> {
    let text = match (bytes, utf16_order(bytes)) {
        ([0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..], _) => Err(Undecodable::Utf32),
        (_, Some(order)) => from_utf16(bytes, order).map(Cow::Owned),
        _ => match simdutf8::compat::from_utf8(bytes) {
            Ok(text) => Ok(Cow::Borrowed(text.trim_start_matches('\u{feff}'))),
            Err(error) => Err(not_utf8(bytes, error.valid_up_to())),
        },
    };
    text.map_err(|cause| Bilingual::from_fn(|lang| cause.localize(lang)))
}

/// `text` in the encoding that [`decode`] finds in `original`, with a BOM if that has one.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let Some(order) = utf16_order(original) else {
        let bom = if original.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
        return [bom, text].concat().into_bytes();
    };
    let bom = original.first_chunk().map(|pair| order(*pair)).filter(|unit| *unit == 0xFEFF);
    // Reading a unit's bytes in an order swaps them exactly if writing them in it does.
    bom.into_iter()
        .chain(text.encode_utf16())
        .flat_map(|unit| order(unit.to_le_bytes()).to_le_bytes())
        .collect()
}

pub fn is_utf16(start: &[u8]) -> bool {
    utf16_order(start).is_some()
}

type ByteOrder = fn([u8; 2]) -> u16;

/// Without a BOM, Latin and Cyrillic in UTF-16 are also valid UTF-8, but every other byte is 0 or 4.
fn utf16_order(bytes: &[u8]) -> Option<ByteOrder> {
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let fills = |high: usize| {
        let count = sample.iter().skip(high).step_by(2).filter(|byte| matches!(byte, 0 | 4)).count();
        4 * count > sample.len()
    };
    match sample {
        [0xFF, 0xFE, ..] => Some(u16::from_le_bytes),
        [0xFE, 0xFF, ..] => Some(u16::from_be_bytes),
        _ if !sample.contains(&0) => None,
        _ => match (fills(0), fills(1)) {
            (false, true) => Some(u16::from_le_bytes),
            (true, false) => Some(u16::from_be_bytes),
            _ => None,
        },
    }
}

fn from_utf16(bytes: &[u8], order: ByteOrder) -> Result<String, Undecodable> {
    let (pairs, []) = bytes.as_chunks::<2>() else { return Err(Undecodable::BrokenUtf16) };
    let units = pairs.iter().map(|pair| order(*pair)).skip_while(|unit| *unit == 0xFEFF);
    char::decode_utf16(units).collect::<Result<_, _>>().map_err(|_| Undecodable::BrokenUtf16)
}

/// A single-byte code page is named but never guessed: a wrong guess would change strings silently.
fn not_utf8(bytes: &[u8], valid: usize) -> Undecodable {
    let line = 1 + bytes[..valid].iter().filter(|byte| **byte == b'\n').count();
    let invalid = || bytes.utf8_chunks().flat_map(|chunk| chunk.invalid());
    // In Windows-1251 these are the letters, « », Ё ё and the no-break space.
    let russian = invalid().filter(|byte| matches!(byte, 0xC0..|0xAB| 0xBB | 0xA8 | 0xB8 | 0xA0)).count();
    match 2 * russian > bytes.iter().filter(|byte| !byte.is_ascii()).count() {
        true => Undecodable::Windows1251 { line },
        false => Undecodable::NotUtf8 { line },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use flang_lang::diagnostic::Lang;

    #[test]
    fn utf8_is_borrowed_even_with_a_bom_or_a_nul() {
        for (bytes, text) in [("\u{feff}ёж", "ёж"), ("\"a\0b\" c", "\"a\0b\" c"), ("", "")] {
            assert!(matches!(decode(bytes.as_bytes()), Ok(Cow::Borrowed(read)) if read == text));
        }
    }

    #[test]
    fn what_cannot_be_read_is_named() {
        let cases: [(&[u8], &str); 5] = [
            (b"a\n\xEC\xEE\xE4\xF3\xEB\xFC \xAB\xCC\xBB", "Windows-1251 (line 2)"),
            (b"\xD0\xB0\xD0\xB0\n\n\xD0", "not UTF-8 (line 3)"),
            (b"\xFF\xFEa\0b", "damaged"),
            (b"\xFF\xFE\x00\xD8a\0", "damaged"),
            (b"\xFF\xFE\0\0a\0\0\0", "UTF-32"),
        ];
        for (bytes, cause) in cases {
            let message = decode(bytes).unwrap_err().localize(Lang::En);
            assert!(message.contains(cause), "{message}");
        }
    }
}
