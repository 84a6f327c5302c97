//! The exact value of a game for one or two players.
//!
//! Without chance, null-window searches close in on the value. With chance, or where play can go
//! round in circles, every position is listed and the values are iterated until they settle.

mod banks;
mod by_iteration;
mod by_search;
mod chances;
mod components;
mod direct;
mod endings;
mod graph;
mod guide;
mod headway;
mod line;
mod null_window;
mod ordering;
mod packed;
mod prover;
mod solution;
mod table;
#[cfg(test)]
mod tests;
mod watch;

use banks::Banks;
pub use solution::{Solution, Value};
pub use watch::{Allowance, Progress};
use watch::{Halt, Watch};

use crate::{
    host::Host,
    machine::{Fault, Machine, Phase, SavedState, mix_four},
    play::{Error, State},
    syntax::Problem,
};

/// A run of forced steps is merged only so far, since it may be a circle.
const MOST_FORCED: usize = 32;
/// The least number of positions spent on trying to follow rules about repetition exactly.
const PATIENCE: u64 = 2_000_000;

impl State {
    /// Finds the value of a game for one or two players from here, and the best moves. It is an
    /// error if the allowance runs out first, or the host says stop.
    pub fn solve(&self, allowance: Allowance, host: &Host) -> Result<Solution, Error> {
        solve(self, allowance, host, &mut |_| {})
    }
}

/// The same, telling `show` now and then how far it has come.
pub fn solve(
    state: &State,
    allowance: Allowance,
    host: &Host,
    show: &mut (dyn FnMut(&Progress) + Send),
) -> Result<Solution, Error> {
    let (game, players) = (state.game(), state.game().players().len());
    if players > 2 {
        let message =
            format!("only games for one or two players can be solved, and this has {players}");
        let help = "with more there is no one best way to play; `gabata simulate` gives estimates";
        return Err(Problem::unplaced(message).help(help).into());
    }
    let mut watch = Watch::new(allowance, host, show);
    let mut machine = state.machine();
    let program = machine.program().clone();
    let mut solved = Err(Halt::Circle);
    if !program.has_throws() {
        let banks = banks::of(game);
        let must_end = banks.as_ref().is_some_and(Banks::must_end);
        solved = by_search::solve(machine.clone(), banks, &mut watch);
        // Search can take a move that only puts a win off for one of the best.
        if let Ok(found) = &mut solved
            && !must_end
            && found.best.len() > 1
            && let Some(better) = by_iteration::if_circular(&mut machine.clone(), &mut watch)
        {
            *found = better;
        }
    }
    if let Err(Halt::Circle) = solved {
        solved = by_iteration::solve(&mut machine, &mut watch);
    }
    solved.map_err(|halt| match halt {
        Halt::Fault(fault) => game.fault(&program, &fault),
        halt => watch.explain(&halt, game.players()).into(),
    })
}

/// Takes a step, and any after it that leave no choice. `before` sees each before it is taken.
#[inline]
fn advance(
    machine: &mut Machine,
    mut step: usize,
    mut before: impl FnMut(&Machine, usize),
) -> Result<(), Fault> {
    for _ in 0..MOST_FORCED {
        before(machine, step);
        machine.step(std::mem::take(&mut step))?;
        if machine.count() != 1 {
            break;
        }
    }
    Ok(())
}

/// For the first player: 1 for a win, -1 for a loss, 0 for a draw or a win that is shared.
fn outcome(machine: &Machine) -> i64 {
    let has_won = |player: usize| i64::from(machine.winners() >> player & 1);
    if machine.program().board.players.len() == 1 {
        2 * has_won(0) - 1
    } else {
        has_won(0) - has_won(1)
    }
}

/// The first player's score less the second's; 0 for an ending without scores.
fn margin(machine: &mut Machine) -> Result<i64, Fault> {
    let mut score = |player| machine.score(player).map(|score| i64::from(score.unwrap_or(0)));
    Ok(score(0)? - score(1)?)
}

fn labels(machine: &Machine, steps: &[usize]) -> Vec<String> {
    let is_move = machine.phase() == Phase::Move;
    steps.iter().filter(|_| is_move).map(|&step| machine.label(step)).collect()
}

/// Has the processor fetch something from the main memory while it does other work.
#[inline(always)]
fn prefetch<T>(wanted: &T) {
    #[cfg(target_arch = "x86_64")]
    safe_arch::prefetch_t0(wanted);
    #[cfg(not(target_arch = "x86_64"))]
    let _ = wanted;
}

/// Stands for a state. At 96 bits, two states will not share one in any run that can be made.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Key([u32; 3]);

impl Key {
    #[inline]
    fn of(state: &SavedState, salt: u64) -> Key {
        // Two keys take turns, so that neither waits for the other. The last bits add up their steps,
        // which differ even if they end alike by chance.
        let mut right = salt;
        let mut mix = |key: u64, four: [i32; 4]| {
            let (key, middle) = mix_four(key, four);
            right = right.rotate_left(23).wrapping_add(middle);
            key
        };
        let (fours, rest) = state.words().as_chunks::<4>();
        let [mut one, mut other] = [salt, !salt];
        for &four in fours {
            (one, other) = (other, mix(one, four));
        }
        let word = |at| rest.get(at).copied().unwrap_or(0);
        one = mix(one, [word(0), word(1), word(2), state.words().len() as i32]);
        let left = mix(one, [other as i32, (other >> 32) as i32, 0, 0]);
        Key([left as u32, (left >> 32) as u32, (right >> 16) as u32])
    }

    #[inline]
    fn low(self) -> u64 {
        u64::from(self.0[0]) | u64::from(self.0[1]) << 32
    }
}
