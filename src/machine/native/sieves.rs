//! A sieve's tests, all made without a branch.

use cranelift_codegen::ir::types::{I32, I64};

use super::{branches::is_within, translator::Translator, word::Word};
use crate::machine::{
    Instr, LARGEST, Slot,
    sieve::{Condition, DROPPED, Test},
};

impl<'a> Translator<'a> {
    /// As [`crate::machine::sieve::Sieve::sift`].
    pub fn sift(&mut self, instr: Instr) -> Option<()> {
        let Instr::Sift { index, sieve } = instr else { return None };
        let (sieve, places) = (&self.program.sieves[sieve as usize], self.get(index));
        let mut reached = vec![self.make.number(0); sieve.0.len() + 1];
        reached.push(places);
        for (at, Test { condition, ways }) in sieve.0.iter().enumerate().rev() {
            let here = reached[at + 2];
            let (here, held) = match *condition {
                Condition::Slot { base, index, within } => {
                    (here, is_within(self.cell(base, index), within).pick(here, 0))
                }
                Condition::Total { ref cells, within } => {
                    let total = self.sum_of(cells);
                    let here = (!total.outside(LARGEST)).pick(here, 0);
                    (here, is_within(total.to(I32), within).pick(here, 0))
                }
                Condition::Places { places, steps } => {
                    (here, here & self.before(self.make.number(places as i32), steps))
                }
                Condition::Cell { base, shuffle, steps, within } => {
                    (here, here & self.before(self.places_within(base, shuffle, within)?, steps))
                }
            };
            reached[ways[0]] = held | reached[ways[0]];
            reached[ways[1]] = (here ^ held) | reached[ways[1]];
        }
        self.spend(sieve.cost());
        self.set(index, places ^ reached[DROPPED]);
        Some(())
    }

    fn before(&self, places: Word<'a>, steps: Slot) -> Word<'a> {
        match self.constant(steps) {
            Some(0) => places,
            _ => ((places.to(I64) << 31) >> (self.get(steps).most(-31).least(31) + 31)).to(I32),
        }
    }
}
