//! A short mark that changes when a game's rules do.
//!
//! It is made from the words of the rules and not from their compiled form, so that it is the same
//! in every release and on every machine. Changing how it is made changes the format of records.

use crate::compile::{RuleBook, Values};

/// Sixteen hexadecimal digits. Comments, layout, the order of rules, examples, the picture, the
/// evaluation, invariants, defaults and rules that play never comes to have no part in them.
pub fn of(book: &RuleBook) -> String {
    let used = book.rules.iter().zip(book.in_play()).filter(|(_, is_used)| *is_used);
    let mut parts: Vec<String> = used
        .map(|(rule, _)| format!("{} {}", rule.name.text, words(book.sources.text(rule.span))))
        .collect();
    parts.extend(book.options.iter().map(|option| match &option.values {
        Values::Named { alternatives, .. } => {
            let names: Vec<&str> = alternatives.iter().map(|it| it.name.text.as_str()).collect();
            format!("option {} {}", option.name.text, names.join(" "))
        }
        Values::Number { .. } => format!("option {}", option.name.text),
    }));
    parts.sort();
    // The order of these does matter: it is that of play, and of the sites.
    parts.extend(book.players.iter().map(|player| format!("player {}", player.text)));
    parts.extend(book.groups.iter().map(|group| {
        let (sites, labelled) = (&group.written, group.written.labelled.as_deref().unwrap_or(""));
        format!("sites {} {} {labelled}", sites.name.text, sites.each_player)
    }));
    parts.extend(book.stores.iter().map(|store| {
        format!("store {} {} {}", store.name.text, store.each_player, store.each_site)
    }));
    format!("{:016x}", fnv_1a(parts.join("\n").as_bytes()))
}

fn fnv_1a(bytes: &[u8]) -> u64 {
    let mix = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix)
}

/// Code without its comments, and without the spaces and separators that only lay it out.
fn words(code: &str) -> String {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut words, mut is_apart) = (String::new(), false);
    // The quotes and braces that are open. A text can hold code, which can hold texts.
    let mut open = Vec::new();
    let mut letters = code.chars().peekable();
    while let Some(letter) = letters.next() {
        let in_text = open.last() == Some(&'"');
        match letter {
            '\\' if in_text => {
                words.extend([Some(letter), letters.next()].into_iter().flatten());
                continue;
            }
            '"' if in_text => drop(open.pop()),
            '"' | '{' => open.push(letter),
            _ if in_text => {}
            '}' => drop(open.pop()),
            '/' if letters.peek() == Some(&'/') => {
                while letters.next_if(|&letter| letter != '\n').is_some() {}
                continue;
            }
            ' ' | '\t' | '\n' | ';' => {
                is_apart = true;
                continue;
            }
            _ => {}
        }
        if !in_text && ")]}".contains(letter) && words.ends_with(',') {
            words.pop();
        }
        if std::mem::take(&mut is_apart) && is_letter(letter) && words.ends_with(is_letter) {
            words.push(' ');
        }
        words.push(letter);
    }
    words
}
