//! A rules language and interpreter for traditional sowing (mancala) and race games.
//!
//! Load a [`Game`], start a [`Play`] of it, and apply steps by their labels until it is over.
//!
//! ```
//! use gabata::Game;
//!
//! let game = Game::load("kalah")?.with_option("seeds", "3")?;
//! let mut play = game.start()?;
//! assert_eq!(play.legal(), ["1", "2", "3", "4", "5", "6"]);
//!
//! while let Some(label) = play.legal().first().cloned() {
//!     play.apply(&label)?;
//! }
//! let outcome = play.outcome().expect("no step is legal, so the game is over");
//! assert_eq!(outcome.scores.iter().flatten().sum::<i64>(), 36);
//! # Ok::<(), gabata::Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | load rules | [`Game::load`], [`Game::from_text`], or [`Game::load_from`] any [`Files`] |
//! | play, with reasons and undo | [`Play`] |
//! | search: clone, hash and store positions | [`State`] |
//! | play many games | [`Game::simulate`] |
//! | ask the computer for a move | [`State::rank_moves`] |
//! | solve a game | [`State::solve`] |
//! | train a program: numbered actions, observations, batches | [`learning`] |
//! | draw and play a game on a screen | [`table`] |
//!
//! Simulating, ranking and solving take a [`Host`], which has the clock and the threads. `docs/examples/study.rs` is
//! a whole program. The default feature `cli` is the `gabata` command, which no program needs. The
//! feature `native` compiles games that run for long to the processor's own code, with the same results.

// Without the command, what only it calls is unused. The default build finds what is truly dead.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// The core. Each module imports only from those before it.

mod span;

mod text;

mod machine;
mod syntax;

mod catalogue;
mod host;

mod compile;

mod play;

mod record;

mod search;

mod analysis;

mod view;

mod verify;

mod rule_book;

mod repl;

pub mod editor;

pub mod learning;

pub mod table;

// The outside.

mod system;

#[cfg(feature = "cli")]
mod terminal;

#[cfg(test)]
mod tests;

/// The `gabata` command. It is public only so that the binary can call it.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use analysis::{Estimate, SimulationPlan, Strategy, Summary};
pub use host::{Files, Host, MemoryFiles};
pub use machine::Phase;
pub use play::{Error, Game, Outcome, Play, State};
pub use record::bundle::{Bundle, ReadGame};
pub use search::{
    Level, Limits, Prospect, RankedMove,
    solve::{Allowance, Solution, Value},
};
