//! The one place where bytes from a user become text, however an editor saved them.

use std::{
    ffi::OsStr,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// No system takes more bytes.
const LONGEST_PATH: usize = 4096;

/// Reads a text file of at most `limit` bytes. The error is a reason, without the file's name.
pub fn read(path: &Path, limit: usize) -> Result<String, String> {
    let reason = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::NotFound => "there is no such file".to_string(),
        kind => kind.to_string(),
    };
    // Opening a pipe or a device could wait for ever.
    if !path.metadata().map_err(reason)?.is_file() {
        return Err("it is not an ordinary file".into());
    }
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(reason)?;
    file.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(reason)?;
    if bytes.len() > limit {
        return Err(format!("it is larger than the limit of {} KB", limit / 1024));
    }
    decode(&bytes)
}

/// A path as the disk spells it. Accents in a file's name may be composed or not, as a Mac leaves
/// them, and a name that was read from a file has been tidied.
pub fn as_on_disk(path: &Path) -> PathBuf {
    if path.as_os_str().len() > LONGEST_PATH || path.exists() {
        return path.into();
    }
    let tidied = |name: &OsStr| tidy(&name.to_string_lossy());
    path.iter().fold(PathBuf::new(), |folder, name| {
        let alike = || {
            let wanted = tidied(name);
            let entries = Path::new(".").join(&folder).read_dir().ok()?.flatten();
            entries.map(|it| it.file_name()).filter(|it| tidied(it) == wanted).min()
        };
        let other = (!folder.join(name).exists()).then(alike).flatten();
        folder.join(other.as_deref().unwrap_or(name))
    })
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, and tidies the result.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let wide = |unit: fn([u8; 2]) -> u16| {
        let (pairs, rest) = bytes.as_chunks::<2>();
        let text = char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).collect();
        match (text, rest) {
            (Ok::<String, _>(text), []) => Ok(tidy(&text)),
            _ => Err("it begins as UTF-16 but is damaged; save it again as UTF-8".to_string()),
        }
    };
    match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => wide(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => wide(u16::from_be_bytes),
        _ => str::from_utf8(bytes).map(tidy).map_err(|error| {
            let line = bytes[..error.valid_up_to()].iter().filter(|&&b| b == b'\n').count() + 1;
            format!(
                "line {line} is not UTF-8 (it may be in an older encoding, such as Windows-1252); \
                 save the file again as UTF-8"
            )
        }),
    }
}

/// One kind of line break, one kind of space, composed accents, and nothing that could steer a
/// terminal.
pub fn tidy(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t')) {
        return text.to_string();
    }
    let plain = |letter| match letter {
        '\n' | '\t' => Some(letter),
        '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        // Marks that cannot be seen: of byte order, of where to break a line, and of direction.
        '\u{feff}' | '\u{200b}' | '\u{2060}' | '\u{ad}' => None,
        '\u{200e}' | '\u{200f}' | '\u{61c}' => None,
        _ if letter.is_whitespace() => Some(' '),
        _ => Some(harmless(letter)),
    };
    text.replace("\r\n", "\n").chars().filter_map(plain).nfc().collect()
}

/// Text made safe to print on one line, such as a file's name or something typed.
pub fn printable(text: &str) -> String {
    text.chars().map(harmless).collect()
}

fn harmless(letter: char) -> char {
    let reorders = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let unassigned = matches!(letter, '\u{fffe}' | '\u{ffff}');
    if letter.is_control() || reorders || unassigned { char::REPLACEMENT_CHARACTER } else { letter }
}

/// A name without its case, accents, spaces and punctuation, for matching what people type.
pub fn folded(name: &str) -> String {
    let letters =
        name.nfkd().filter(|&letter| letter.is_alphanumeric() && !is_combining_mark(letter));
    letters.flat_map(char::to_lowercase).collect()
}

/// At most `most` characters of a text, for quoting in a message.
pub fn clipped(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_string(),
    }
}

/// Something typed, fit to be quoted in a message.
pub fn quoted(typed: &str) -> String {
    format!("`{}`", printable(&clipped(typed, 40)))
}

/// A path as a message shows it.
pub fn path(path: &Path) -> String {
    printable(&path.display().to_string())
}

/// The words of a text, with one space between each two.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A word as it is typed in a shell, for a command that a message suggests.
pub fn for_a_shell(word: &str) -> String {
    let is_plain = |letter: char| {
        !letter.is_ascii()
            || letter.is_alphanumeric()
            || "-_.".contains(letter)
            || std::path::is_separator(letter)
    };
    if word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// A text as it is written in a game file, with its quotes.
pub fn literal(words: &str) -> String {
    format!("\"{}\"", words.replace('\\', r"\\").replace('"', "\\\""))
}
