//! Slots, sums and counters.

use std::collections::BTreeMap;

use cranelift_codegen::ir::{
    InstBuilder,
    types::{I16, I32, I32X4, I64},
};
use cranelift_frontend::Variable;

use super::{translator::Translator, word::Word};
use crate::machine::{
    FIRST_CELL, FIRST_CONSTANT, FIRST_REGISTER, Instr, LARGEST, NOTHING, SLOTS, Slot,
};

/// Work on up to so many sites is written out site by site.
pub const MOST_UNROLLED: usize = 128;
/// More counts than this are added up four at a time.
const FEW: usize = 24;

impl<'a> Translator<'a> {
    pub fn register(&self, slot: Slot) -> Option<Variable> {
        self.registers.get(usize::from(slot).checked_sub(FIRST_REGISTER)?).copied()
    }

    pub fn constant(&self, slot: Slot) -> Option<i32> {
        let index = usize::from(slot).checked_sub(FIRST_CONSTANT)?;
        self.program.constants.get(index).copied().filter(|_| usize::from(slot) < FIRST_CELL)
    }

    pub fn get(&self, slot: Slot) -> Word<'a> {
        match (self.constant(slot), self.register(slot)) {
            (Some(constant), _) => self.make.number(constant),
            (_, Some(register)) => self.make.read(register),
            _ => self.slots.load(I32, 4 * usize::from(slot)),
        }
    }

    pub fn set(&self, slot: Slot, mut value: Word<'a>) {
        let register = self.register(slot);
        if let Some(guard) = self.guard
            && (register.is_none() || self.is_needed_elsewhere(slot))
        {
            value = guard.pick(value, self.get(slot));
        }
        register.into_iter().for_each(|register| self.assign(register, value));
        self.slots.store(4 * usize::from(slot), value);
    }

    /// Takes a register's value from the memory.
    pub fn read_again(&self, slot: Slot) {
        if let Some(register) = self.register(slot) {
            self.assign(register, self.slots.load(I32, 4 * usize::from(slot)));
        }
    }

    /// The slot at `base + index`.
    pub fn get_at(&self, base: Word<'a>, index: Word<'a>) -> Word<'a> {
        match (base + index).known() {
            Some(slot) => self.get(slot as Slot),
            None => self.address(base, index).load(I32, 0),
        }
    }

    pub fn set_at(&self, base: Word<'a>, index: Word<'a>, value: Word<'a>) {
        if let Some(slot) = (base + index).known() {
            return self.set(slot as Slot, value);
        }
        let value = self.guard.map_or(value, |guard| guard.pick(value, self.get_at(base, index)));
        self.address(base, index).store(0, value);
    }

    /// Sets a cell by its slot's number.
    pub fn set_any(&self, slot: Word<'a>, value: Word<'a>) {
        self.slots.step(slot.to(I16)).store(0, value);
    }

    /// The slot's number is cut to 16 bits. In most games the base and the index each fit in 15, and
    /// then one cut serves every use of an index.
    fn address(&self, base: Word<'a>, index: Word<'a>) -> Word<'a> {
        const HALF: usize = SLOTS / 2;
        let is_small =
            self.program.board.first_table() + self.program.tables.len() <= FIRST_CELL + HALF;
        let Some(base) = base.known().filter(|&base| is_small && base as usize <= HALF) else {
            return self.slots.step((base + index).to(I16));
        };
        let mut indices = self.indices.borrow_mut();
        let known = indices.iter().rev().take(8).find(|it| it.0 == index.value).map(|it| it.1);
        let cut = known.unwrap_or_else(|| index.to(I64) & (HALF - 1));
        indices.push((index.value, cut));
        self.slots.step(cut) + 4 * base
    }

    pub fn base(&self, base: impl Into<usize>) -> Word<'a> {
        self.make.number(base.into() as i32)
    }

    pub fn cell(&self, base: Slot, index: Slot) -> Word<'a> {
        self.get_at(self.base(base), self.get(index))
    }

    fn set_cell(&self, base: Slot, index: Slot, value: Word<'a>) {
        self.set_at(self.base(base), self.get(index), value);
    }

    /// The slots from `4 * quad` on. Every vector is so aligned, since the processor hands on what
    /// has just been stored only to a load of the same place.
    pub fn get_four(&self, quad: usize) -> Word<'a> {
        self.slots.load(I32X4, 4 * (4 * quad % SLOTS))
    }

    pub fn set_four(&self, quad: usize, words: Word<'a>) {
        self.slots.store(4 * (4 * quad % SLOTS), words);
    }

    pub fn compute(&mut self, instr: Instr) -> Option<()> {
        use Instr::*;
        match instr {
            Copy { to, from } => self.set(to, self.get(from)),
            Add { to, a, b } => self.set_number(to, self.get(a) + self.get(b)),
            Subtract { to, a, b } => self.set_number(to, self.get(a) - self.get(b)),
            Multiply { to, a, b } => {
                self.set_number(to, self.get(a).signed() * self.get(b).signed())
            }
            Divide { to, a, b } | Modulo { to, a, b } => {
                let mut divisor = self.get(b);
                if divisor.known().is_none_or(|divisor| divisor < 1) {
                    self.leave_if(divisor.less(1));
                    divisor = divisor.most(1);
                }
                let (quotient, rest) = self.get(a).divided(divisor);
                self.set(to, if matches!(instr, Divide { .. }) { quotient } else { rest });
            }
            Otherwise { to, a, b } => {
                let first = self.get(a);
                self.set(to, first.is(NOTHING).pick(self.get(b), first));
            }

            Load { to, base, index } => self.set(to, self.cell(base, index)),
            Store { base, index, from } => self.set_cell(base, index, self.get(from)),
            SetCounters { base, index, count } => self.count(base, index, self.get(count)),
            AddCounters { base, index, count } => {
                self.count(base, index, self.cell(base, index) + self.get(count))
            }
            TakeCounters { base, index, count } => {
                self.count(base, index, self.cell(base, index) - self.get(count))
            }
            MoveCounters { base, from, onto, count } => {
                let count = self.get(count);
                self.leave_if((self.cell(base, onto) + count).outside(LARGEST));
                self.count(base, from, self.cell(base, from) - count);
                // It is read again, since the two sites may be one.
                self.set_cell(base, onto, self.cell(base, onto) + count);
            }
            Lift { to, base, index } => {
                let count = self.cell(base, index);
                if self.is_before_sowing() {
                    self.clear_in_vector(self.base(base) + self.get(index))
                } else {
                    self.set_cell(base, index, self.make.number(0))
                }
                self.set(to, count);
            }

            TotalRun { to, first, count } if usize::from(count) <= MOST_UNROLLED => {
                self.total(to, (0..count).map(|at| first.wrapping_add(at)).collect())
            }
            Total { to, counters, list } => {
                let cells = self.cells_of(counters, list)?;
                self.total(to, cells.into_iter().map(|(_, slot)| slot).collect());
            }
            _ => return None,
        }
        Some(())
    }

    fn is_before_sowing(&self) -> bool {
        let mut following = self.program.code[self.at..].iter().take(8);
        self.guard.is_none()
            && following.any(|it| matches!(it, Instr::Scatter { .. } | Instr::ScatterTrack { .. }))
    }

    /// Sets a cell to zero by storing its whole vector, which a sowing can then load without waiting.
    fn clear_in_vector(&mut self, slot: Word<'a>) {
        let masks = (0..16).map(|at| -i32::from(at / 4 != at % 4)).collect();
        let (mask, quad) = (self.row(masks, 4, slot & 3), self.slots.step(slot & (SLOTS - 4)));
        quad.store(0, quad.load(I32X4, 0) & mask.get_four(0));
    }

    /// The sum of two numbers of the language fits in 32 bits, though not always in the language.
    fn set_number(&mut self, to: Slot, number: Word<'a>) {
        self.leave_if((number + LARGEST).outside(2 * LARGEST));
        self.set(to, number.to(I32));
    }

    fn count(&mut self, base: Slot, index: Slot, count: Word<'a>) {
        if count.known().is_none_or(|count| !(0..=LARGEST).contains(&count)) {
            self.leave_if(count.outside(LARGEST));
        }
        self.set_cell(base, index, count);
    }

    /// Each site of a short constant list, with the slot of its count.
    pub fn cells_of(&self, counters: Slot, list: Slot) -> Option<Vec<(i32, Slot)>> {
        let (base, sites) = (self.constant(counters)?, self.short_list(list)?);
        Some(sites.iter().map(|&site| (site, base.wrapping_add(site) as Slot)).collect())
    }

    fn total_by_vectors(&self, cells: &[Slot]) -> Option<Word<'a>> {
        let mut masks = BTreeMap::<usize, [i32; 4]>::new();
        for &cell in cells {
            masks.entry(usize::from(cell) / 4).or_default()[usize::from(cell) % 4] -= 1;
        }
        if cells.len() <= FEW || masks.values().flatten().any(|&mask| mask < -1) {
            return None;
        }
        let counts = masks.into_iter().map(|(quad, mask)| match mask {
            [-1, -1, -1, -1] => self.get_four(quad),
            _ => self.get_four(quad) & self.make.vector(mask),
        });
        let (sums, bits) = counts.map(|it| (it, it)).reduce(|a, b| (a.0 + b.0, a.1 | b.1))?;
        // Counts so small cannot add up to too much.
        let too_high = bits >> self.make.number((LARGEST as usize / MOST_UNROLLED).ilog2() as i32);
        self.leave_if(self.make.emit(|it| it.ins().vany_true(too_high.value)));
        let lanes = (0..4).map(|lane| self.make.emit(|it| it.ins().extractlane(sums.value, lane)));
        in_pairs(lanes.collect(), |a, b| a + b)
    }

    fn total(&mut self, to: Slot, cells: Vec<Slot>) {
        self.spend(cells.len());
        if let Some(total) = self.total_by_vectors(&cells) {
            return self.set(to, total);
        }
        let total = self.sum_of(&cells);
        self.leave_if(total.outside(LARGEST));
        self.set(to, total.to(I32));
    }

    /// In 64 bits.
    pub fn sum_of(&self, cells: &[Slot]) -> Word<'a> {
        // Four counts fit in 32 bits.
        let four = |cells: &[Slot]| cells.iter().map(|&cell| self.get(cell)).reduce(|a, b| a + b);
        let counts = cells.chunks(4).filter_map(four).map(|sum| sum.to(I64)).collect();
        in_pairs(counts, |a, b| a + b).unwrap_or_else(|| self.make.constant(I64, 0))
    }
}

/// Combines words as a tree, so that the processor need not wait for one after another.
pub fn in_pairs<'a>(
    mut words: Vec<Word<'a>>,
    combine: impl Fn(Word<'a>, Word<'a>) -> Word<'a>,
) -> Option<Word<'a>> {
    while words.len() > 1 {
        words = words.chunks(2).filter_map(|it| it.iter().copied().reduce(&combine)).collect();
    }
    words.pop()
}
