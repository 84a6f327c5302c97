//! Tests that need the crate's insides and span several folders. `tests/cli` runs the binary.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, clippy::disallowed_macros)]

mod citations;
mod every_game;
mod fuzz;
mod growing;
mod library_page;
mod look_ahead;
pub mod programs;
mod properties;
mod screens;
mod states;

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use crate::{
    Game, Host,
    catalogue::{self, Listing},
    compile::RuleBook,
};

/// A path in the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files with this extension in a folder of the project, in order.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = project(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|it| it.extension() == Some(extension.as_ref())).collect();
    paths.sort();
    paths
}

/// The built-in games that the slower tests go through: those that are not provisional, or with
/// `GABATA_SWEEP` set, the others.
pub fn swept() -> impl Iterator<Item = &'static Listing> + Clone {
    let is_sweep = std::env::var_os("GABATA_SWEEP").is_some();
    catalogue::GAMES.iter().filter(move |game| game.provisional == is_sweep)
}

/// Every built-in game, read once for all the tests.
pub fn books() -> &'static [(&'static Listing, RuleBook)] {
    static BOOKS: LazyLock<Vec<(&Listing, RuleBook)>> = LazyLock::new(|| {
        let read = |game: &Listing| RuleBook::read(game.source(), &Host::system()).unwrap();
        catalogue::GAMES.iter().map(|game| (game, read(game))).collect()
    });
    &BOOKS
}

/// The small games that each try one mechanism of the language.
pub fn mechanisms() -> Vec<Game> {
    let load =
        |path: &PathBuf| Game::load(path.to_str().unwrap()).unwrap_or_else(|it| panic!("{it}"));
    files("tests/mechanisms", "game").iter().map(load).collect()
}

/// The game as it stands, and with each other value of each option.
pub fn readings(game: Game) -> Vec<Game> {
    let options = game.book().options.iter();
    let settings = options.flat_map(|option| {
        let others = option.samples().into_iter().filter(|&value| value != option.default);
        others.map(|value| (option.name.text.clone(), option.written(value)))
    });
    let variants = settings.map(|(name, value)| game.with_option(&name, &value).unwrap());
    variants.chain([game.clone()]).collect()
}
