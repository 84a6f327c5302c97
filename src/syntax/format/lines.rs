//! Puts tokens on lines: the spaces between them, and the blank lines.

use unicode_width::UnicodeWidthStr;

use super::{alignment, tokens::Token};
use crate::syntax::{parser::Rule, text::one_line};

pub struct Line<'l> {
    /// Without a comment that follows them.
    pub tokens: &'l [Token<'l>],
    /// For each token, the spaces before it; for the first, the indent.
    pub spaces: Vec<usize>,
    pub comment: Option<&'l str>,
    pub follows_blank: bool,
}

fn is_tight(before: &Token, token: &Token) -> bool {
    use Rule::*;
    let is_call =
        matches!(token.parent, arguments | parameters | settings | odds | rule_type | index);
    let is_range = |token: &Token| token.rule == infix && token.text == "..";
    matches!(before.rule, open_paren | open_bracket | dot)
        || matches!(token.rule, close_paren | close_bracket | comma | colon | dot | line_end)
        || before.rule == prefix && before.text == "-"
        || token.opens() && is_call
        || is_range(before)
        || is_range(token)
}

/// A blank line stays, unless it is just inside a bracket. One is added between declarations after
/// a block and before a sentence.
fn wants_blank(before: &Line, first: &Token) -> bool {
    let Some(last) = before.tokens.last() else { return false };
    let is_outermost = first.indent == 0 && !first.closes() && first.rule != Rule::open_brace;
    let ends_block = before.tokens.len() == 1 && last.rule == Rule::close_brace;
    let begins_sentence = first.text.starts_with("///") && last.rule != Rule::COMMENT;
    first.breaks > 1 && !last.opens() && !first.closes()
        || is_outermost && (ends_block || begins_sentence)
}

fn split<'l>(tokens: &'l [Token<'l>]) -> Vec<Line<'l>> {
    let mut lines: Vec<Line> = Vec::new();
    for all in tokens.chunk_by(|_, next| next.breaks == 0) {
        let (tokens, comment) = match all {
            [code @ .., last] if last.rule == Rule::COMMENT && !code.is_empty() => {
                (code, Some(last.text))
            }
            _ => (all, None),
        };
        let between = tokens.windows(2).map(|pair| usize::from(!is_tight(&pair[0], &pair[1])));
        let spaces = std::iter::once(tokens[0].indent).chain(between).collect();
        let follows_blank = lines.last().is_some_and(|before| wants_blank(before, &tokens[0]));
        lines.push(Line { tokens, spaces, comment, follows_blank });
    }
    lines
}

impl Line<'_> {
    /// It is several lines if a position runs on.
    fn code(&self) -> String {
        let mut code = String::new();
        for (token, &spaces) in self.tokens.iter().zip(&self.spaces) {
            code += &" ".repeat(spaces);
            match token.rule {
                Rule::facts => code += &alignment::facts(token.text, last_width(&code)),
                // `not in`, `end turn`
                Rule::infix | Rule::leap_word => code += &one_line(token.text),
                _ => code += token.text,
            }
        }
        code
    }
}

fn last_width(code: &str) -> usize {
    code.rsplit('\n').next().unwrap_or("").width()
}

pub fn lay_out(tokens: &[Token]) -> String {
    let (mut lines, mut text) = (split(tokens), String::new());
    alignment::option_values(&mut lines);
    alignment::tables(&mut lines);
    // The comments of neighbouring lines stand under one another.
    let together =
        |line: &Line, next: &Line| line.comment.and(next.comment).is_some() && !next.follows_blank;
    for run in lines.chunk_by(together) {
        let codes: Vec<String> = run.iter().map(Line::code).collect();
        let column = alignment::widest(codes.iter().map(|code| last_width(code)));
        for (line, code) in run.iter().zip(codes) {
            text += if line.follows_blank { "\n" } else { "" };
            text += &code;
            if let Some(comment) = line.comment {
                text += &" ".repeat(column.saturating_sub(last_width(&code)) + 1);
                text += comment;
            }
            text.push('\n');
        }
    }
    text
}
