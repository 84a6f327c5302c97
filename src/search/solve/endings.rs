//! A table of the exact values of positions with few counters left in play.
//!
//! It needs a game with banks and a pool, whose positions are nothing but the counts and who is to
//! move. Each has a byte, found by numbering the ways to share out the counters, and is solved when
//! it is first met.

use std::{
    collections::HashSet,
    sync::atomic::{AtomicU8, Ordering::Relaxed},
};

use super::{
    Halt,
    banks::Banks,
    line::{Child, Search},
};
use crate::machine::{Effect, FIRST_CELL, Machine, Phase, Program, Random, cell};

/// A value must fit in a byte.
const MOST_COUNTERS: usize = 63;
const MOST_CELLS: usize = 64;
/// A longer ending is left to the search.
const LONGEST: usize = 300;
/// So many random games, of at most so many steps, show which cells are in use.
const TRIALS: (u64, usize) = (50, 200);

pub struct Endings {
    /// The cells of the pool that are in use. A position with counters elsewhere is not in the table.
    cells: Vec<usize>,
    /// By cell, and by the total up to and with it: how many positions come before for that reason.
    earlier: Vec<[u64; MOST_COUNTERS + 2]>,
    /// The most counters in a position of the table, or -1.
    pub counters: i64,
    /// What the first player's margin will yet change by, plus 128; 0 if that is not known yet.
    values: Vec<AtomicU8>,
}

impl Endings {
    pub fn new(machine: &Machine, banks: &Banks) -> Option<Endings> {
        let (program, pool) = (machine.program(), banks.pool()?);
        let is_counts_alone =
            program.board.variables().next().is_none() && program.turn_caps == [0, 0];
        let cells = in_use(machine.clone(), pool);
        if !is_counts_alone || !chooses_first(program) || !(1..=MOST_CELLS).contains(&cells.len()) {
            return None;
        }
        // With `at + 1` cells, the number of ways to have fewer than `total` counters.
        let mut earlier = vec![std::array::from_fn(|total| total as u64); cells.len()];
        for at in 1..cells.len() {
            for total in 1..MOST_COUNTERS + 2 {
                earlier[at][total] = earlier[at][total - 1].saturating_add(earlier[at - 1][total]);
            }
        }
        Some(Endings { cells, earlier, counters: -1, values: Vec::new() })
    }

    pub fn bytes(&self) -> usize {
        self.values.len()
    }

    /// Takes in as many counters as fit. The positions with more come after those that it has.
    pub fn make_room(&mut self, bytes: u64) {
        let sizes = self.earlier[self.cells.len() - 1].map(|positions| positions.saturating_mul(2));
        let fewer_than = sizes.partition_point(|&size| size <= bytes) - 1;
        let more = (sizes[fewer_than] as usize).saturating_sub(self.values.len());
        if more > 0 && self.values.try_reserve_exact(more).is_ok() {
            self.values.resize_with(self.values.len() + more, AtomicU8::default);
            self.counters = fewer_than as i64 - 1;
        }
    }

    /// `counters` is the pool's total, which must be within the table's.
    #[inline]
    fn entry(&self, cells: &[i32], counters: i64) -> Option<&AtomicU8> {
        let (mut total, mut place) = (0, 0);
        for (&cell, earlier) in self.cells.iter().zip(&self.earlier) {
            total += cells[cell] as usize;
            place += earlier[total];
        }
        self.values
            .get(2 * place as usize + cells[cell::MOVER] as usize)
            .filter(|_| total as i64 == counters)
    }
}

fn in_use(mut machine: Machine, pool: &[usize]) -> Vec<usize> {
    let (root, mut random, mut is_used) =
        (machine.state(), Random::new(0, 0), vec![false; pool.len()]);
    for _ in 0..TRIALS.0 {
        machine.load(&root);
        for _ in 0..TRIALS.1 {
            is_used
                .iter_mut()
                .zip(pool)
                .for_each(|(is_used, &cell)| *is_used |= machine.cells()[cell] != 0);
            if machine.phase() == Phase::Over
                || machine.step(machine.random_step(&mut random)).is_err()
            {
                break;
            }
        }
    }
    pool.iter().zip(is_used).filter(|it| it.1).map(|(&cell, _)| cell).collect()
}

/// Whether every choice comes before any other in its turn, and before any change to the position.
/// Then the cells alone say which choice it is, and what is on offer.
fn chooses_first(program: &Program) -> bool {
    let mut waiting: Vec<_> = program.entries.turn.iter().map(|turn| (turn.start, false)).collect();
    let mut met = HashSet::new();
    while let Some((at, is_late)) = waiting.pop() {
        let (instr, effect) = (program.code[at], program.code[at].effect());
        let pauses = matches!(effect, Effect::Pauses);
        if pauses && is_late {
            return false;
        }
        if met.insert((at, is_late)) {
            let writes = effect.cells_written().is_some()
                || instr.result().is_some_and(|to| usize::from(to) >= FIRST_CELL);
            // A choice jumps only if there is nothing to choose.
            waiting.extend(instr.target().map(|target| (target as usize, is_late || writes)));
            waiting.extend(instr.falls_through().then_some((at + 1, is_late || writes || pauses)));
        }
    }
    true
}

impl Search<'_> {
    /// The first player's margin at the end, if the machine's position is one of the table's.
    pub fn ending(&mut self, node: Child, depth: usize) -> Result<Option<i64>, Halt> {
        let endings = self.shared.endings.as_ref().filter(|_| depth < LONGEST);
        let Some(entry) = endings.and_then(|it| it.entry(self.machine.cells(), node.reach)) else {
            return Ok(None);
        };
        if entry.load(Relaxed) == 0 {
            let first = self.children.len();
            let value = stacker::maybe_grow(64 << 10, 1 << 20, || self.minimax(node, depth));
            self.children.truncate(first);
            let Some(value) = value? else { return Ok(None) };
            entry.store((value + 128) as u8, Relaxed);
        }
        Ok(Some(node.lead + i64::from(entry.load(Relaxed)) - 128))
    }

    fn minimax(&mut self, node: Child, depth: usize) -> Result<Option<i64>, Halt> {
        let (node, mut best) = (self.keep(node), i64::MIN);
        self.children.push(node);
        self.tick(node.moves as u64)?;
        for step in 0..node.moves {
            self.play(&node, step)?;
            let value = if self.machine.phase() == Phase::Over {
                Some(self.payoff()?)
            } else {
                let child = self.glimpse(step);
                self.ending(child, depth + 1)?
            };
            let Some(value) = value else { return Ok(None) };
            best = best.max(node.sign() * value);
        }
        Ok(Some(node.sign() * best))
    }
}
