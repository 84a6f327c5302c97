//! Writing examples from play, for an author to keep.

use crate::{
    play::{Error, Game, Outcome, Play, Voice},
    record::position,
    syntax::{format, text},
};

const WIDEST: usize = 80;
const MOST_SAYINGS: usize = 3;

/// A line of the example, with the lines that carry it on.
fn entry(words: &str, lines: &[String]) -> String {
    format!("{words} {}\n", lines.join("\n"))
}

/// Labels in quotes, as many to a line as fit.
pub fn labels<T: AsRef<str>>(labels: impl IntoIterator<Item = T>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for label in labels {
        let label = label.as_ref();
        match lines.last_mut().filter(|line| line.len() + label.len() < WIDEST) {
            Some(line) => *line += &format!(" {label}"),
            None => lines.push(label.to_string()),
        }
    }
    lines.iter().map(|line| text::literal(line)).collect()
}

/// The line that expects an outcome.
pub fn result(game: &Game, outcome: &Outcome) -> String {
    let winners: Vec<&str> =
        outcome.winners.iter().map(|&it| game.players()[it].as_str()).collect();
    match winners[..] {
        [] => "expect draw".into(),
        _ => format!("expect winner {}", winners.join(", ")),
    }
}

/// An example that plays the turn of the last move, and expects what came of it. A throw since that
/// move, which belongs to the next turn, is left out.
pub fn example_of_last_move(play: &Play, name: &str) -> Result<String, Error> {
    let (game, steps) = (play.game(), play.steps());
    let last = steps.iter().rposition(|step| !step.is_throw).or(steps.len().checked_sub(1));
    let last = last.ok_or_else(|| Error::new("no move has been played yet"))?;
    let (mut after, mut before) = (play.clone(), play.clone());
    after.rewind(last + 1)?;
    before.rewind(last)?;
    let (start, since) = position::start_leading_to(&after, &before);

    let mut example = format!("example {} {{\n", text::literal(&text::printable(name.trim())));
    for (name, value) in game.unusual_options() {
        example += &format!("set {name} = {value}\n");
    }
    let facts =
        |position| position::given(game, position).lines().map(String::from).collect::<Vec<_>>();
    start.iter().for_each(|start| example += &entry("given", &facts(start)));
    let played = &after.steps()[since..];
    example += &entry("play", &labels(played.iter().map(|it| &it.label)));
    let said = after.steps()[last].told.iter().filter(|told| told.voice == Voice::Say);
    said.take(MOST_SAYINGS)
        .for_each(|told| example += &entry("expect says", &[text::literal(&told.text)]));

    let position = after.position();
    let mut reached = facts(&position);
    if let Some(outcome) = after.outcome() {
        reached.retain(|fact| !fact.ends_with(" to move"));
        example += &format!("{}\n", result(game, outcome));
    }
    if !reached.is_empty() {
        example += &entry("expect board", &reached);
    }
    format::formatted(0, &(example + "}\n")).map_err(|mut problems| {
        problems.iter_mut().for_each(|problem| problem.span = None);
        game.error(problems)
    })
}
