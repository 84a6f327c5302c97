//! Values and texts in words. Nothing here runs unless someone asks.

use crate::{
    machine::{Board, Datum, Event, Machine, Piece, Program, Template},
    syntax::{listed, text::clipped},
};

/// In the label of a refused move, what stands for a part that is not known.
pub const UNKNOWN: char = '\u{0}';
/// Texts are cut off here, so that no game file can fill the memory with words.
const LONGEST: usize = 2_000;
/// The bytes that the details of one step may come to, and likewise all the reasons.
pub(super) const ROOM: usize = 8 << 20;

/// A site in a sentence of `speaker`'s: "hole 3", "North's hole 3", "the bar".
pub fn site(board: &Board, speaker: usize, site: usize) -> String {
    let (group, owner) = (board.group_of(site), board.sites[site].owner);
    let whose =
        owner.filter(|&owner| owner != speaker).map(|owner| format!("{}'s ", board.players[owner]));
    if group.is_single {
        return format!("{}{}", whose.as_deref().unwrap_or("the "), group.called);
    }
    let number =
        board.number(owner.unwrap_or(speaker), site).unwrap_or(board.sites[site].index + 1);
    format!("{}{} {number}", whose.unwrap_or_default(), group.called)
}

/// A site in a label of `player`'s: its number if it has one.
pub fn site_label(board: &Board, player: usize, site: usize) -> String {
    let group = board.group_of(site);
    match board.number(player, site) {
        Some(number) => number.to_string(),
        None if group.is_single => group.labelled.clone(),
        None => format!("{}{}", group.name, board.sites[site].index + 1),
    }
}

/// A value in a sentence of `speaker`'s.
pub fn value(program: &Program, speaker: usize, datum: &Datum) -> String {
    match datum {
        Datum::Site(at) => site(&program.board, speaker, *at),
        Datum::List(items) if items.is_empty() => "none".into(),
        Datum::List(items) => {
            let item = |item: &Datum| match item {
                Datum::List(_) => format!("({})", value(program, speaker, item)),
                _ => value(program, speaker, item),
            };
            clipped(&listed(items.iter().take(LONGEST / 4).map(item), "and"), LONGEST)
        }
        Datum::Nothing => "nothing".into(),
        _ => in_label(program, speaker, datum),
    }
}

fn in_label(program: &Program, player: usize, datum: &Datum) -> String {
    let board = &program.board;
    match datum {
        Datum::Number(number) => number.to_string(),
        Datum::Truth(truth) => truth.to_string(),
        Datum::Player(player) => board.players[*player].clone(),
        Datum::Site(site) => site_label(board, player, *site),
        Datum::Text(text) => clipped(&program.texts[*text], LONGEST),
        Datum::Named { kind, value } => clipped(&board.kinds[*kind].values[*value], LONGEST),
        Datum::List(items) if !items.is_empty() => {
            let items: Vec<_> =
                items.iter().take(LONGEST / 4).map(|it| in_label(program, player, it)).collect();
            clipped(&items.join("-"), LONGEST)
        }
        Datum::List(_) | Datum::Nothing => "none".into(),
    }
}

fn fill(template: &Template, values: &[Datum], word: impl Fn(&Datum) -> String) -> String {
    let (mut text, mut values) = (String::new(), values.iter());
    for piece in &template.pieces {
        match piece {
            _ if text.len() > 4 * LONGEST => break,
            Piece::Words(words) => text += &clipped(words, LONGEST),
            Piece::Gap(nouns) => {
                let Some(value) = values.next() else { break };
                text += &word(value);
                if let Some((one, many)) = nouns {
                    let noun = if *value == Datum::Number(1) { one } else { many };
                    text += &format!(" {}", clipped(noun, LONGEST));
                }
            }
        }
    }
    clipped(&text, LONGEST)
}

/// The words of an event, if it has any.
pub fn event(program: &Program, event: &Event) -> Option<String> {
    let note = &program.notes[event.note];
    let values = &event.values[note.extra.len()..];
    Some(fill(note.text.as_ref()?, values, |datum| value(program, note.player, datum)))
}

/// The label that an event of a choice is about. A rejected one may have [`UNKNOWN`] parts.
pub fn event_label(program: &Program, event: &Event, is_guess: bool) -> String {
    let note = &program.notes[event.note];
    let word = |datum: &Datum| match datum {
        Datum::Nothing if is_guess => UNKNOWN.to_string(),
        _ => in_label(program, note.player, datum),
    };
    note.text.as_ref().map_or_else(String::new, |text| one_word(&fill(text, &event.values, word)))
}

/// What is typed for a step of any machine.
pub fn label(machine: &Machine, step: usize) -> String {
    let (program, player) = (machine.program(), machine.player());
    one_word(&match machine.label(step) {
        (Some(template), values) => {
            fill(template, &values, |datum| in_label(program, player, datum))
        }
        (None, faces) => in_label(program, player, &Datum::List(faces)),
    })
}

/// Labels are typed and stored between spaces, so they hold none, and nothing else that separates.
fn one_word(label: &str) -> String {
    const LONGEST_LABEL: usize = 100;
    let word = clipped(label, LONGEST_LABEL).replace([' ', ',', ';'], "_");
    if word.is_empty() { "_".into() } else { word }
}
