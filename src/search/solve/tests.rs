//! What only large games get: threads, a guide and a table of endings. Here every game is large.

use std::collections::HashMap;

use super::{Allowance, Value, banks, endings::Endings};
use crate::{Game, Host, Phase, State};

fn variant(changes: &str) -> Game {
    let rules = "game \"Variant\"\nextends kalah\ndefault holes = 3\ndefault seeds = 3\n";
    Game::from_text(&format!("{rules}{changes}")).unwrap_or_else(|error| panic!("{error}"))
}

/// Each change to Kalah, and whether its endings can be tabled.
const VARIANTS: [(&str, bool); 8] = [
    ("", true),
    ("default empty_capture = yes", true),
    ("replace let track = reversed(their.row + my.store + my.row)", true),
    ("replace turn { if turns > 6 { count_own_rows() }\nprevious() }", false),
    ("variable flag = false\nreplace turn { previous()\nflag = not flag }", false),
    ("replace turn { capture(my.row[1])\nend_on_an_empty_row()\nprevious() }", false),
    (
        "replace turn { choose n in 1..2\nif n == 2 { capture(my.row[2])\nend_on_an_empty_row() }\nprevious() }",
        false,
    ),
    ("replace turn { previous()\nif seeds(my.store) > 9 { count_own_rows() } }", false),
];

fn minimax(state: &State, known: &mut HashMap<State, i64>) -> i64 {
    if state.phase() == Phase::Over {
        let scores = state.scores().unwrap().unwrap();
        return scores[0] - scores[1];
    }
    if !known.contains_key(state) {
        let values = after_each_step(state, known).into_iter();
        let value = if state.player() == 0 { values.max() } else { values.min() };
        known.insert(state.clone(), value.unwrap());
    }
    known[state]
}

fn after_each_step(state: &State, known: &mut HashMap<State, i64>) -> Vec<i64> {
    let value = |step| {
        let mut after = state.clone();
        after.step(step).unwrap();
        minimax(&after, known)
    };
    (0..state.legal_count()).map(value).collect()
}

#[test]
fn large_games_agree_with_plain_minimax() {
    for (changes, _) in VARIANTS {
        let (start, mut known) = (variant(changes).initial_state().unwrap(), HashMap::new());
        let (margin, values) = (minimax(&start, &mut known), after_each_step(&start, &mut known));
        let best = start.legal().into_iter().zip(values).filter(|it| it.1 == margin);
        let best: Vec<String> = best.map(|it| it.0).collect();
        for threads in [1, 4] {
            let allowance = Allowance { threads: Some(threads), ..Allowance::default() };
            let found = start.solve(allowance, &Host::system()).unwrap();
            let expected = Value::Certain { outcome: margin.cmp(&0), margin: Some(margin) };
            assert_eq!((found.value, &found.best), (expected, &best), "{changes}");
            let mut end = start.clone();
            found.line.iter().for_each(|label| end.apply(label).unwrap());
            assert_eq!(
                (end.phase(), minimax(&end, &mut known)),
                (Phase::Over, margin),
                "{changes}"
            );
        }
    }
}

#[test]
fn endings_are_tabled_only_where_the_counts_are_the_whole_position() {
    for (changes, is_tabled) in VARIANTS {
        let game = variant(changes);
        let machine = game.initial_state().unwrap().machine();
        let endings = banks::of(&game).and_then(|banks| Endings::new(&machine, &banks));
        assert_eq!(endings.is_some(), is_tabled, "{changes}");
    }
}

#[test]
fn a_table_of_endings_has_a_byte_for_each_position() {
    let game = variant("");
    let machine = game.initial_state().unwrap().machine();
    let mut endings = Endings::new(&machine, &banks::of(&game).unwrap()).unwrap();
    // Up to 4 seeds lie in 6 holes in 210 ways, and up to 5 in 462. Either player may be to move.
    for (room, counters, bytes) in [(1, -1, 0), (420, 4, 420), (923, 4, 420), (924, 5, 924)] {
        endings.make_room(room);
        assert_eq!((endings.counters, endings.bytes()), (counters, bytes));
    }
}
