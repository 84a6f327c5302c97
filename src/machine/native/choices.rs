//! Offering moves, and the steps of a playout.

use std::mem::offset_of;

use cranelift_codegen::ir::{
    InstBuilder,
    types::{I32, I64},
};

use super::{cells::in_pairs, frame::Buffer, translator::Translator, word::Word};
use crate::machine::{
    Clashes, Instr, Memory, Slot, Waits,
    offers::MOST_MOVES,
    random::{MIXING, STRIDE},
};

/// A choice among up to so many sites is looked up in a table.
const MOST_BITS: usize = 8;
/// Without an urn, a throw with more outcomes is left to the interpreter.
const MOST_WEIGHED: usize = 32;

impl<'a> Translator<'a> {
    pub fn offer(&mut self, instr: Instr) -> Option<()> {
        use Instr::*;
        match instr {
            Offer { values, count } => self.add_offers(&values[..count.into()], 4),
            // The `NextSite` is written as the next instruction.
            OfferNextSite { values, count, .. } => self.add_offers(&values[..count.into()], 2),
            OfferAll { list } => {
                let items = self.short_list(list)?;
                let room = self.room(Buffer::Offers, items.len());
                items
                    .iter()
                    .enumerate()
                    .for_each(|(at, &item)| room.set(at, self.make.number(item)));
                self.set_height(Buffer::Offers, self.height(Buffer::Offers) + items.len());
            }
            OfferHolding { counters, list } => {
                let cells = self.cells_of(counters, list)?;
                self.choose_at_once(&cells);
                self.spend(cells.len());
                let room = self.room(Buffer::Offers, cells.len());
                let kept = self.keep_holding(room, 0, &cells);
                self.set_height(Buffer::Offers, self.height(Buffer::Offers) + kept);
            }
            Offered { to } => self.set(to, self.height(Buffer::Offers).to(I32)),
            Column { to, column } => {
                let row = self.memory.load(I64, offset_of!(Memory, offers.row));
                self.set(to, self.word(Buffer::Offers, row + usize::from(column)));
            }

            Choose { to, pause, otherwise } => {
                let Waits::Choice(choice) = &self.program.pauses[usize::from(pause)].waits else {
                    return None;
                };
                let (width, offered) = (choice.width, self.height(Buffer::Offers));
                self.go_to_if(offered.is(0), otherwise as usize);
                if choice.may_repeat || choice.clashes != Clashes::Never {
                    let may_clash =
                        self.may_clash(choice, self.program.pauses[usize::from(pause)].player);
                    self.interpret_if(may_clash, |it| it.choose(to, pause, width));
                } else {
                    self.choose(to, pause, width);
                }
            }
            Throw { to, pause, lots } => {
                let Waits::Throw { urn, values, .. } =
                    &self.program.pauses[usize::from(pause)].waits
                else {
                    return None;
                };
                let outcomes =
                    self.program.lists.items(self.constant(lots).filter(|_| !values.is_empty())?);
                if urn.is_empty() && outcomes.len() > MOST_WEIGHED {
                    return None;
                }
                self.take_step(pause, self.make.number(values.len() as i32));
                self.count_up(offset_of!(Memory, picker.done.throws), self.make.constant(I64, 1));
                let face = if urn.is_empty() {
                    let index = self.weighed(outcomes);
                    self.entry(values.clone(), index)
                } else {
                    let ticket = self.random_bits().high_product(urn.len());
                    self.entry(
                        urn.iter().map(|&index| values[usize::from(index)]).collect(),
                        ticket,
                    )
                };
                self.set(to, face);
            }
            _ => return None,
        }
        Some(())
    }

    /// `room` is what the interpreter asks for, so that both find the same limit.
    fn add_offers(&mut self, values: &[Slot], room: usize) {
        self.fill_room(Buffer::Offers, room, |it, room| {
            values.iter().enumerate().for_each(|(at, &value)| room.set(at, it.get(value)))
        });
        let one = self.guard.map_or_else(|| self.make.constant(I64, 1), |guard| guard.to(I64));
        self.set_height(Buffer::Offers, self.height(Buffer::Offers) + one * values.len());
    }

    fn choose(&mut self, to: Slot, pause: u16, width: usize) {
        let offered = self.height(Buffer::Offers);
        self.leave_if((offered - width).outside((MOST_MOVES - 1) * width));
        let count = offered.quotient(width as u64);
        self.take_step(pause, count);
        let row = self.pick(count) * width;
        self.memory.store(offset_of!(Memory, offers.row), row);
        self.set_height(Buffer::Offers, self.make.constant(I64, 0));
        self.set(to, self.word(Buffer::Offers, row));
    }

    /// In a playout, a choice of any occupied site needs no rows: a bit for each site will do.
    fn choose_at_once(&mut self, cells: &[(i32, Slot)]) -> Option<()> {
        let Instr::Choose { to, pause, .. } = self.program.code[self.at + 1] else { return None };
        let Waits::Choice(choice) = &self.program.pauses[usize::from(pause)].waits else {
            return None;
        };
        if choice.width > 1
            || choice.may_repeat
            || choice.clashes != Clashes::Never
            || cells.len() > MOST_BITS
        {
            return None;
        }
        // For each set of bits, the sites in order.
        let sites = (0..1 << cells.len()).flat_map(|bits: usize| {
            let held = cells.iter().enumerate().filter(move |(at, _)| bits >> at & 1 == 1);
            held.map(|(_, &(site, _))| site).chain(std::iter::repeat(0)).take(MOST_BITS)
        });
        let (sites, as_usual) = (sites.collect(), self.new_block());
        let left = self.memory.load(I64, offset_of!(Memory, picker.steps_left));
        self.jump_if(left.is(0), as_usual);
        let bit = |(at, &(_, cell)): (usize, &(i32, Slot))| self.get(cell).is_not(0).to(I64) << at;
        let bits = in_pairs(cells.iter().enumerate().map(bit).collect(), |a, b| a | b);
        let bits = bits.unwrap_or_else(|| self.make.constant(I64, 0));
        self.jump_if(bits.is(0), as_usual);
        self.jump_if(self.height(Buffer::Offers).is_not(0), as_usual);
        self.jump_if(self.memory.load(I64, offset_of!(Memory, fuel)).less(cells.len()), as_usual);
        let (row, sites) =
            (self.run(Buffer::Offers, self.make.number(0), 1), self.row(sites, MOST_BITS, bits));
        self.use_step(left);
        let site = sites.get_at(self.pick(self.make.emit(|it| it.ins().popcnt(bits.value))));
        row.set(0, site);
        self.memory.store(offset_of!(Memory, offers.row), self.make.constant(I64, 0));
        self.set(to, site);
        self.pay();
        self.go_to(self.at + 2);
        self.begin(as_usual);
        Some(())
    }

    /// Draws the index of an outcome: the number of those that the ticket lies beyond.
    fn weighed(&self, outcomes: &[i32]) -> Word<'a> {
        let weights = outcomes.iter().map(|&entry| self.program.lists.word(entry + 2) as u64);
        let (ticket, mut passed) =
            (self.random_bits().high_product(weights.clone().sum::<u64>()), 0);
        let is_beyond = |weight| {
            passed += weight;
            (!ticket.less(passed)).to(I32)
        };
        in_pairs(weights.map(is_beyond).collect(), |a, b| a + b)
            .unwrap_or_else(|| self.make.number(0))
    }

    /// Counts a decision, and gives the number of the move.
    fn pick(&self, count: Word<'a>) -> Word<'a> {
        self.count_up(offset_of!(Memory, picker.done.decisions), self.make.constant(I64, 1));
        self.count_up(offset_of!(Memory, picker.done.choices), count);
        self.random_bits().high_product(count)
    }

    /// Pauses, unless a playout has a step left.
    fn take_step(&mut self, pause: u16, count: Word<'a>) {
        let left = self.memory.load(I64, offset_of!(Memory, picker.steps_left));
        self.aside(left.is(0), self.rare_block(), |it| {
            it.finish(count, it.make.number(pause.into()))
        });
        self.use_step(left);
    }

    /// Each step gets fresh fuel.
    fn use_step(&mut self, left: Word<'a>) {
        self.memory.store(offset_of!(Memory, picker.steps_left), left - 1);
        self.fuel = Some(self.memory.load(I64, offset_of!(Memory, fuel_per_step)));
    }

    fn count_up(&self, offset: usize, by: Word<'a>) -> Word<'a> {
        let sum = self.memory.load(I64, offset) + by;
        self.memory.store(offset, sum);
        sum
    }

    /// As the picker takes them.
    fn random_bits(&self) -> Word<'a> {
        let stride = self.make.constant(I64, STRIDE as i64);
        let state = self.count_up(offset_of!(Memory, picker.random.0), stride) + stride;
        let bits = MIXING.0.iter().fold(state, |bits, &(shift, by)| (bits ^ (bits >> shift)) * by);
        let ready = self.memory.load(I64, offset_of!(Memory, picker.next));
        self.memory.store(offset_of!(Memory, picker.next), bits ^ (bits >> MIXING.1));
        ready
    }
}
