//! Examples, snapshots, coverage and trial games.

pub mod check;
pub mod coverage;
pub mod drafting;
#[cfg(test)]
mod every_game;
pub mod examples;
mod expectations;
pub mod failure;
pub mod files;
#[cfg(test)]
mod fuzz;

pub mod snapshot;
mod transcript;
