//! Passes over a unit of bytecode, one to a file. None may change which steps are offered, their
//! order, or which faults can happen.

mod coalesce;
mod dead;
mod facts;
mod fuse;
mod jumps;
mod liveness;
mod look_ahead;
mod ranges;
mod reuse;
mod sieves;
mod site_loops;
mod unswitch;

pub use liveness::Liveness;
pub use look_ahead::keep_few_cells;

use super::assemble::Unit;
use crate::machine::{Instr, Lists, Slot, Track, sieve::Sieve};

/// Beyond this much code the passes would take longer than a compiler may.
pub const BUDGET: usize = 200_000;
/// Likewise for the [`Liveness::cost`] of one unit.
pub const COSTLIEST: usize = 600_000;
const ROUNDS: usize = 3;
/// A longer evaluation gets only the quick passes, since most commands never run it.
const LONG_QUESTION: usize = 1_000;

/// What passes need to know of the program, whose constants they may add to.
pub trait Constants {
    fn value(&self, slot: Slot) -> Option<i32>;
    fn slot(&mut self, value: i32) -> Slot;
    fn lists(&self) -> &Lists;
    /// How many cells lie after the base of a sort of counter.
    fn sites(&self) -> usize;
    fn sites_of(&self, track: Track) -> &[i32];
    /// A site's entry in a constant table. Nothing if `base` is that of some cells.
    fn in_table(&self, base: Slot, site: i32) -> Option<i32>;
    /// Where a track's table from [`Track::shuffle`] lies.
    fn shuffle(&mut self, track: Track) -> Option<Slot>;
    fn add_sieve(&mut self, sieve: Sieve) -> u32;
}

pub fn optimise(unit: &mut Unit, constants: &mut impl Constants) {
    fuse::fuse_fallbacks(unit);
    coalesce::coalesce(unit);
    let is_question = unit.code.iter().any(|line| matches!(line.0, Instr::Answer { .. }));
    let rounds = if is_question && unit.code.len() > LONG_QUESTION { 0 } else { ROUNDS };
    for round in 0..rounds {
        if round == 1 {
            unswitch::unswitch(unit);
        }
        jumps::straighten(unit);
        reuse::reuse(unit, constants);
        jumps::straighten(unit);
        dead::remove(unit);
        coalesce::coalesce(unit);
    }
    fuse::fuse(unit, constants);
    jumps::straighten(unit);
    ranges::unify(unit, constants);
    fuse::fuse_loop_ends(unit);
    sieves::add_sieves(unit, constants);
}
