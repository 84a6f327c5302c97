//! Proving, from a game's bytecode, that what has been scored has no bearing on play.
//!
//! In many games each player's score is one cell, a *bank*, which is added to and never looked at
//! until the higher wins. Then positions that differ only in their banks are the same problem, and
//! the solver need meet it only once. If counters are also never created, and the game must end,
//! then those still in play bound what can yet be gained.
//!
//! The proof runs each player's turn on a position of unknowns, down every path. Whatever it cannot
//! follow makes it give up, which costs the solver only time.

mod execute;
mod path;
mod sum;

use std::collections::BTreeSet;

use path::{Path, Trail, Turn};

use super::table::UNBOUNDED;
use crate::{compile::Mode, machine::Program, play::Game};

#[derive(Debug)]
pub struct Banks {
    cells: [usize; 2],
    /// The other cells with counters, if the banks can gain only from those.
    pool: Option<Vec<usize>>,
}

impl Banks {
    pub fn must_end(&self) -> bool {
        self.pool.is_some()
    }

    /// Whether a cell is not a bank.
    pub fn leaves(&self, cell: usize) -> bool {
        !self.cells.contains(&cell)
    }

    #[inline]
    pub fn lead(&self, cells: &[i32]) -> i64 {
        i64::from(cells[self.cells[0]]) - i64::from(cells[self.cells[1]])
    }

    /// The most that the lead can yet change by.
    #[inline]
    pub fn reach(&self, cells: &[i32]) -> i64 {
        self.pool().map_or(UNBOUNDED, |pool| pool.iter().map(|&cell| i64::from(cells[cell])).sum())
    }

    #[inline]
    pub fn pool(&self) -> Option<&[usize]> {
        self.pool.as_deref()
    }

    #[inline]
    pub fn empty(&self, cells: &mut [i32]) {
        self.cells.iter().for_each(|&cell| cells[cell] = 0);
    }
}

pub fn of(game: &Game) -> Option<Banks> {
    // The plain program has the same cells as the fast one, and fewer kinds of instruction.
    let program = &*game.compiled(Mode::Plain).ok()?;
    let in_a_turn = |address| program.entries.turn.iter().any(|turn| turn.contains(address));
    let &[first, second] = &program.entries.score[..] else { return None };
    let cells = [Path::cell_answered(program, first)?, Path::cell_answered(program, second)?];
    let is_simple = program.board.list_cells.is_empty()
        && program.pauses.iter().all(|pause| in_a_turn(&pause.address))
        && cells[0] != cells[1]
        && cells.iter().all(|&cell| cell >= program.board.first_store_cell());
    if !is_simple {
        return None;
    }
    let counters = counter_cells(program);
    let (mut idle, mut conserves) =
        (BTreeSet::new(), cells.iter().all(|cell| counters.contains(cell)));
    for player in 0..2 {
        let mut trail = Trail::default();
        loop {
            let mut path = Path::new(program, cells, &counters, &mut trail);
            if let Turn::Idle(changes) = path.turn(player)? {
                idle.insert(changes);
            }
            conserves &= path.conserves;
            if !trail.turn_back() {
                break;
            }
        }
    }
    let pool = counters.into_iter().filter(|cell| !cells.contains(cell)).collect();
    Some(Banks { cells, pool: (conserves && must_end(idle)).then_some(pool) })
}

fn counter_cells(program: &Program) -> Vec<usize> {
    let (board, mut cells) = (&program.board, BTreeSet::new());
    for store in board.counters() {
        for player in 0..board.players.len() {
            cells.extend((0..board.sites.len()).map(|site| store.cell(player, site)));
        }
    }
    cells.into_iter().collect()
}

/// Whether turns that bank nothing cannot go on for ever. Each says of every count that it surely
/// falls (-1), may rise (1) or neither. A count that none of them raises can fall only so often,
/// which rules out the turns that lower it; and so on, until none are left.
fn must_end(mut idle: BTreeSet<Vec<i8>>) -> bool {
    while let Some(counts) = idle.first().map(Vec::len) {
        let only_falls = |&at: &usize| {
            idle.iter().all(|turn| turn[at] <= 0) && idle.iter().any(|turn| turn[at] < 0)
        };
        let Some(at) = (0..counts).find(only_falls) else { return false };
        idle.retain(|turn| turn[at] == 0);
    }
    true
}

#[cfg(test)]
mod tests;
