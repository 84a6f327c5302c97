//! What stands in columns: an option's values, tables of numbers, and the rows of a position.

use unicode_width::UnicodeWidthStr;

use super::lines::Line;
use crate::syntax::parser::Rule;

/// Nothing is moved further right than this for the sake of a column.
const FURTHEST: usize = 80;

pub fn widest(widths: impl Iterator<Item = usize>) -> usize {
    widths.filter(|&width| width <= FURTHEST).max().unwrap_or(0)
}

/// The reasons for the values of an option or a kind.
pub fn option_values(lines: &mut [Line]) {
    let is_value = |line: &Line| line.tokens[0].parent == Rule::alternative;
    let is_inside = |line: &Line| is_value(line) || line.tokens[0].rule == Rule::COMMENT;
    let has_reason = |line: &Line| {
        is_value(line) && line.tokens.get(1).is_some_and(|it| it.rule == Rule::string)
    };
    let name = |line: &Line| line.tokens[0].text.width();
    for run in lines.chunk_by_mut(|line, next| is_inside(line) && is_inside(next)) {
        let width = widest(run.iter().filter(|line| has_reason(line)).map(name));
        for line in run.iter_mut().filter(|line| has_reason(line)) {
            line.spaces[1] += width.saturating_sub(name(line));
        }
    }
}

/// For a line that is one list of plain numbers, where each of them is.
fn numbers(line: &Line) -> Option<Vec<usize>> {
    let tokens = line.tokens;
    let tokens =
        if tokens.last()?.rule == Rule::comma { &tokens[..tokens.len() - 1] } else { tokens };
    let [open, items @ .., close] = tokens else { return None };
    let is_row = (open.rule, close.rule) == (Rule::open_bracket, Rule::close_bracket)
        && items.iter().all(|item| matches!(item.rule, Rule::number | Rule::comma));
    is_row.then(|| (0..tokens.len()).filter(|&at| tokens[at].rule == Rule::number).collect())
}

/// Neighbouring lines that are lists of equally many numbers.
pub fn tables(lines: &mut [Line]) {
    let alike =
        |line: &Line, next: &Line| numbers(line).is_some_and(|it| Some(it) == numbers(next));
    for table in lines.chunk_by_mut(alike) {
        for at in numbers(&table[0]).unwrap_or_default() {
            let width = widest(table.iter().map(|row| row.tokens[at].text.len()));
            for row in table.iter_mut() {
                row.spaces[at] += width.saturating_sub(row.tokens[at].text.len());
            }
        }
    }
}

/// The lines of a position that begins at `column`, one under another. The players' counts begin
/// in one column, and those of full rows stand under one another.
pub fn facts(text: &str, column: usize) -> String {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let lines = lines.map(|line| line.split_at(line.find("//").unwrap_or(line.len())));
    let lines: Vec<(Vec<&str>, &str)> = lines
        .map(|(code, comment)| (code.split_whitespace().collect(), comment.trim_end()))
        .collect();
    let is_row = |words: &[&str]| match words {
        ["turns" | "then", ..] => false,
        [_, "empty" | "empty;" | "hand" | "off", ..] => true,
        [_, count, ..] => count.starts_with(|letter: char| letter.is_ascii_digit()),
        _ => false,
    };
    let is_count = |word: &&&str| word.trim_end_matches(';').bytes().all(|it| it.is_ascii_digit());
    let counts = |words: &[&str]| words.iter().skip(1).take_while(is_count).count();
    let size = |word: &str| word.trim_end_matches(';').width();
    let mut widths: Vec<usize> = Vec::new();
    for (words, _) in lines.iter().filter(|(words, _)| is_row(words)) {
        widths.resize(widths.len().max(1 + counts(words)), 0);
        for (width, word) in widths.iter_mut().zip(&words[..=counts(words)]) {
            *width = widest([*width, size(word)].into_iter());
        }
    }
    let laid_out = |(words, comment): &(Vec<&str>, &str)| {
        let aligned = if is_row(words) { 1 + counts(words) } else { 0 };
        let padded = words.iter().enumerate().map(|(at, word)| {
            let width = widths.get(at).filter(|_| at < aligned).copied().unwrap_or(0);
            let padding = " ".repeat(width.saturating_sub(size(word)));
            if at == 0 { format!("{word}{padding}") } else { format!("{padding}{word}") }
        });
        let comment = (!comment.is_empty()).then(|| comment.to_string());
        padded.chain(comment).collect::<Vec<_>>().join(" ")
    };
    let between = format!("\n{}", " ".repeat(column.min(FURTHEST)));
    lines.iter().map(laid_out).collect::<Vec<_>>().join(&between)
}
