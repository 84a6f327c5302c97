//! Which registers are still needed at each point of a unit.

use std::collections::HashMap;

use crate::{
    compile::assemble::Unit,
    machine::{FIRST_REGISTER, Instr, Role, Slot},
};

#[derive(Clone, PartialEq, Eq)]
pub struct Registers(Vec<u64>);

impl Registers {
    fn bit(&self, slot: Slot) -> Option<(usize, u64)> {
        let index = usize::from(slot).checked_sub(FIRST_REGISTER)?;
        (index / 64 < self.0.len()).then_some((index / 64, 1 << (index % 64)))
    }

    pub fn has(&self, slot: Slot) -> bool {
        self.bit(slot).is_some_and(|(word, bit)| self.0[word] & bit != 0)
    }

    fn set(&mut self, slot: Slot, is_live: bool) {
        if let Some((word, bit)) = self.bit(slot) {
            self.0[word] = if is_live { self.0[word] | bit } else { self.0[word] & !bit };
        }
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn registers(&self) -> impl Iterator<Item = Slot> {
        let words = self.0.iter().enumerate().filter(|(_, word)| **word != 0);
        words.flat_map(|(at, word)| {
            let bits = (0..64).filter(move |bit| word >> bit & 1 == 1);
            bits.map(move |bit| (FIRST_REGISTER + 64 * at + bit) as Slot)
        })
    }
}

/// The registers that are live at each label.
#[derive(Clone)]
pub struct Liveness(Vec<Option<Registers>>);

impl Liveness {
    pub fn of(unit: &Unit) -> Liveness {
        let mut liveness = Liveness(vec![None; unit.label_uses.len()]);
        while liveness.backwards(unit, |_, _| true) {}
        liveness
    }

    /// About how many instructions' worth of work [`Liveness::of`] takes: it sweeps the code once
    /// for each level of loop, and at each label handles a bit for every register.
    pub fn cost(unit: &Unit) -> usize {
        let (mut places, mut change) = (HashMap::new(), vec![0_isize; unit.code.len() + 1]);
        for (at, (instr, _)) in unit.code.iter().enumerate() {
            if let Instr::Label(label) = instr {
                places.insert(*label, at);
            } else if let Some(&top) = instr.target().and_then(|label| places.get(&label)) {
                change[top] += 1;
                change[at + 1] -= 1;
            }
        }
        let depths = change.into_iter().scan(0, |depth, change| {
            *depth += change;
            Some(depth.unsigned_abs())
        });
        let sweep = unit.code.len() + places.len() * unit.depths.len() / 256;
        (2 + depths.max().unwrap_or(0)) * sweep
    }

    pub fn at_label(&self, label: u32, slot: Slot) -> bool {
        self.0[label as usize].as_ref().is_some_and(|live| live.has(slot))
    }

    /// Visits each instruction, last first, with what is live when it falls through. One for which
    /// `keep` says no is taken to be gone. Says whether any label's registers have changed.
    pub fn backwards(
        &mut self,
        unit: &Unit,
        mut keep: impl FnMut(usize, &Registers) -> bool,
    ) -> bool {
        let (mut live, mut changed) = (Registers(vec![0; unit.depths.len().div_ceil(64)]), false);
        for (at, &(mut instr, _)) in unit.code.iter().enumerate().rev() {
            if !instr.falls_through() {
                live.0.fill(0);
            }
            if !keep(at, &live) {
                continue;
            }
            if let Instr::Label(label) = instr
                && self.0[label as usize].as_ref() != Some(&live)
            {
                (self.0[label as usize], changed) = (Some(live.clone()), true);
            }
            if let Some(there) = instr.target().and_then(|label| self.0[label as usize].as_ref()) {
                live.0.iter_mut().zip(&there.0).for_each(|(word, more)| *word |= more);
            }
            instr.result().into_iter().for_each(|to| live.set(to, false));
            instr.operands(|&mut slot, role| {
                if role != Role::Written {
                    live.set(slot, true);
                }
            });
        }
        changed
    }
}
