//! Makes small changes to a game's own rules, and finds those that no example notices.

mod changes;

use std::sync::{Arc, Mutex, PoisonError};

use changes::Changes;

use super::examples;
use crate::{
    compile::Editable,
    host::Host,
    play::{Error, Game},
    syntax::{Problem, Span},
};

const MOST_MUTANTS: usize = 10_000;

#[derive(Clone)]
pub struct Mutant {
    pub span: Span,
    /// The change, in words.
    pub what: String,
}

pub struct Mutants<'g> {
    /// The options that were asked for, as they were typed.
    set: &'g [(String, String)],
    files: Editable,
    changes: Changes<'g>,
    pub all: Vec<Mutant>,
}

#[derive(Default)]
pub struct Outcome {
    pub caught: usize,
    /// In the order of the file.
    pub missed: Vec<Mutant>,
}

impl<'g> Mutants<'g> {
    pub fn of(
        game: &'g Game,
        set: &'g [(String, String)],
        host: &Host,
    ) -> Result<Mutants<'g>, Error> {
        let (files, changes) = (Editable::of(game.book(), host), Changes::of(game.book()));
        let all = changes.list(files.own());
        if let Some(extra) = all.get(MOST_MUTANTS) {
            let problem = Problem::new(
                extra.span,
                "by here the rules have 10,000 mutants, which is the limit",
            );
            return Err(game.error(vec![problem]));
        }
        Ok(Mutants { set, files, changes, all })
    }

    /// Tries them all on every core, and calls `tried` after each.
    pub fn run(&self, host: &Host, tried: &(dyn Fn() + Sync)) -> Outcome {
        let outcome = Mutex::new(Outcome::default());
        host.share_out(host.cores(), self.all.iter().enumerate(), |(index, mutant)| {
            let is_caught = self.is_caught(index);
            let mut outcome = outcome.lock().unwrap_or_else(PoisonError::into_inner);
            match is_caught {
                Some(true) => outcome.caught += 1,
                Some(false) => outcome.missed.push(mutant.clone()),
                None => {}
            }
            tried();
        });
        let mut outcome = outcome.into_inner().unwrap_or_else(PoisonError::into_inner);
        outcome.missed.sort_by(|one, other| (one.span, &one.what).cmp(&(other.span, &other.what)));
        outcome
    }

    /// Nothing if the changed game does not load, which is no credit to its examples.
    fn is_caught(&self, index: usize) -> Option<bool> {
        let (book, faults) = self.files.with(self.changes.apply(self.files.own(), index));
        let game = faults.is_empty().then(|| Game::with_options(Arc::new(book), self.set))?.ok()?;
        Some(examples::silently(&game).any(|example| example.result.is_err()))
    }
}
