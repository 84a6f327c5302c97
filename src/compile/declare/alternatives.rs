//! Kinds and options: names with a fixed set of values.

use std::collections::HashMap;

use super::Declarer;
use crate::{
    compile::{
        GameOption, MOST_OPTIONS, Values,
        scope::{Meaning, Space},
    },
    machine::Kind,
    syntax::{
        Problem,
        tree::{self, Declaration, Name, OptionValues},
    },
};

const MOST_VALUES: usize = 1_000;

impl Declarer<'_> {
    pub(super) fn kind(
        &mut self,
        name: &Name,
        values: &[tree::Alternative],
        export: bool,
    ) -> usize {
        if let Some(extra) = values.get(MOST_VALUES) {
            let message = format!("a kind or an option has at most {MOST_VALUES} values");
            self.problems.push(Problem::new(extra.name.span, message).help("use a number"));
        }
        let mut seen = HashMap::new();
        for value in values {
            if let Some(earlier) = seen.insert(&value.name.text, value.name.span) {
                self.twice(&value.name, earlier);
            }
        }
        let values = values.iter().map(|value| value.name.text.clone()).collect();
        self.name(Space::Type, name, Meaning::Kind(self.book.kinds.len()), export);
        self.book.kinds.push(Kind { name: name.text.clone(), values });
        self.book.kinds.len() - 1
    }

    pub(super) fn option(
        &mut self,
        declaration: &Declaration,
        name: &Name,
        basis: &tree::Basis,
        values: &OptionValues,
    ) {
        if self.book.options.len() == MOST_OPTIONS {
            let message = format!("a game has at most {MOST_OPTIONS} options");
            self.problems.push(Problem::new(name.span, message));
        }
        // `--set` knows options by name alone, so not even another file may use this one.
        if let Some(earlier) = self.book.options.iter().find(|option| option.name.text == name.text)
        {
            let span = earlier.name.span;
            return self.twice(name, span);
        }
        let (values, default) = match *values {
            OptionValues::Named(ref alternatives) => {
                let kind = self.kind(name, alternatives, declaration.export);
                (Values::Named { kind, alternatives: alternatives.clone() }, 0)
            }
            OptionValues::Number { default, least, most } => {
                (Values::Number { least, most }, default)
            }
        };
        let option = GameOption {
            name: name.clone(),
            about: self.about(declaration, basis),
            values,
            default,
        };
        if let Err(problem) = option.value(&option.written(default)) {
            self.problems.push(Problem { span: Some(name.span), ..*problem });
        }
        self.name(Space::Value, name, Meaning::Option(self.book.options.len()), declaration.export);
        self.book.options.push(option);
    }

    pub(super) fn default(&mut self, name: &Name, value: &Name) {
        if self.scope.meaning(Space::Value, &name.text) != Some(Meaning::Broken) {
            match self.book.setting_at(name, value) {
                Ok((option, value)) => self.book.options[option].default = value,
                Err(problem) => self.problems.push(*problem),
            }
        }
    }
}
