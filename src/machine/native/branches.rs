//! Jumps and loops. Branches that the processor could not foresee, as in the `where` of a choice, are
//! merged: both ways are worked out, and each takes effect only under its own truth.

use cranelift_codegen::ir::{InstBuilder, types::I64};

use super::{frame::Buffer, translator::Translator, word::Word};
use crate::machine::{Instr, Memory, Role, Slot, Target, sieve::Interval};

/// A branch is merged if it goes its rarer way at least once in so many times.
const SURPRISING: u32 = 16;
/// Within merged branches, a way that is taken less than once in so many times is a real jump.
const RARE: u32 = 50;
/// What a wrong guess costs, in the units of [`Translator::cost`].
const WRONG_GUESS: u64 = 60;
/// The most that one run of merged branches may cost.
const DEAREST: u64 = 150;
/// After so many instructions the search for a use of a register takes it to be needed.
const FURTHEST: usize = 1_000;

impl<'a> Translator<'a> {
    pub fn branch(&mut self, instr: Instr) -> Option<()> {
        use Instr::*;
        match instr {
            Jump(then) => self.go_to(then as usize),
            Loop(then) => self.go_back(then, |_| {}),
            Count { index, last, then } => {
                let done = self.get(index);
                self.loop_if(done.less(self.get(last)), then, |it| it.set(index, done + 1));
            }
            Next { to, list, index, then } => {
                let (list, place) = (self.get(list), self.get(index) + 1);
                self.loop_if(!place.more(self.list_word(list)), then, |it| {
                    it.set(index, place);
                    it.set(to, it.list_word(list + 1 + place));
                });
            }
            NextSite { to, index, track, then } => {
                let places = self.get(index);
                self.loop_if(places.is_not(0), then, |it| {
                    it.set(index, places & (places - 1));
                    let place = it.make.emit(|it| it.ins().ctz(places.value));
                    let variable = it.loop_place(it.at);
                    it.assign(variable, place);
                    it.set(to, it.site_at(track, place));
                });
            }
            NextOffer { index, width, then } => {
                let row = self.get(index);
                self.loop_if(self.height(Buffer::Offers).outside(row.signed()), then, |it| {
                    it.memory.store(std::mem::offset_of!(Memory, offers.row), row.to(I64));
                    it.set(index, row + i32::from(width));
                });
            }
            _ => {
                let (holds, then) = (self.test(instr)?, instr.target()?);
                self.go_to_if(holds, then as usize);
            }
        }
        Some(())
    }

    fn loop_if(&mut self, holds: Word<'a>, then: Target, advance: impl FnOnce(&mut Self)) {
        self.aside(holds, self.new_block(), |it| it.go_back(then, advance));
    }

    fn go_back(&mut self, then: Target, advance: impl FnOnce(&mut Self)) {
        self.spend(self.at + 1 - then as usize);
        self.pay();
        advance(self);
        self.go_to(then as usize);
    }

    /// Whether a plain test jumps.
    fn test(&mut self, instr: Instr) -> Option<Word<'a>> {
        use Instr::*;
        Some(match instr {
            IfEqual { a, b, .. } => self.get(a).is(self.get(b)),
            IfUnequal { a, b, .. } => self.get(a).is_not(self.get(b)),
            IfLess { a, b, .. } => self.get(a).less(self.get(b)),
            IfAtMost { a, b, .. } => !self.get(a).more(self.get(b)),
            IfWithin { base, index, low, span, .. } => {
                is_within(self.cell(base, index), Interval { low, span })
            }
            LoadIfWithin { to, base, index, low, span, .. } => {
                let value = self.cell(base, index);
                self.set(to, value);
                is_within(value, Interval { low, span })
            }
            IfIn { item, list, wanted, .. } if self.has_finder(list) => {
                let place = self.place(self.get(list), self.get(item));
                if wanted { place.is_not(0) } else { place.is(0) }
            }
            _ => return None,
        })
    }

    /// Roughly the work of an instruction that can be done under a guard.
    fn cost(&self, instr: Instr) -> Option<u64> {
        use Instr::*;
        Some(match instr {
            Jump(_) => 0,
            Copy { to, .. } if self.register(to).is_some() => 1,
            IfEqual { .. }
            | IfUnequal { .. }
            | IfLess { .. }
            | IfAtMost { .. }
            | IfWithin { .. } => 2,
            LoadIfWithin { .. } | Load { .. } | Otherwise { .. } => 3,
            Add { .. } | Subtract { .. } | Lookup { .. } | Length { .. } | Column { .. } => 4,
            Offer { .. } | OfferNextSite { .. } | Multiply { .. } => 5,
            AlongTrack { .. } | AroundTrack { .. } | Item { .. } => 8,
            IfIn { list, .. } if self.has_finder(list) => 8,
            Divide { b, .. } | Modulo { b, .. } if self.constant(b).is_some() => 8,
            Copy { .. } | Store { .. } | Lift { .. } => 9,
            SetCounters { .. } | AddCounters { .. } | TakeCounters { .. } => 10,
            MoveCounters { .. } => 16,
            TotalRun { count: count @ ..=32, .. } => 6 + u64::from(count) / 2,
            _ => return None,
        })
    }

    pub fn is_worth_merging(&self, instr: Instr) -> bool {
        let is_test = !matches!(instr, Instr::Jump(_) | Instr::OfferNextSite { .. });
        is_test
            && instr.target().is_some_and(|target| target as usize > self.at)
            && self.cost(instr).is_some()
            && self.sample.runs[self.at] > 0
            && self.sample.surprises(self.at) * SURPRISING >= self.sample.runs[self.at]
    }

    /// Writes from a test to where all its ways have met or left, and moves on to there.
    pub fn merge_branches(&mut self) {
        let (whole, mut spent) = (self.sample.runs[self.at], 0);
        loop {
            let (instr, runs) = (self.program.code[self.at], self.sample.runs[self.at]);
            let cost = self.cost(instr).filter(|&cost| {
                let pays = cost * u64::from(whole) <= WRONG_GUESS * u64::from(runs);
                let goes_on = matches!(instr, Instr::OfferNextSite { .. })
                    || instr.target().is_none_or(|target| target as usize > self.at);
                runs > 0 && pays && goes_on && spent + cost <= DEAREST
            });
            spent += cost.unwrap_or(0);
            let falls_through = match (cost, self.guard) {
                (None, Some(guard)) => {
                    self.go_to_if(guard, self.at);
                    false
                }
                _ => self.write_guarded(instr, whole),
            };
            let first_pending = self.pending.keys().next().copied().filter(|_| !falls_through);
            self.at = first_pending.unwrap_or(self.at + 1);
            if let Some(jumped) = self.pending.remove(&self.at) {
                let fell = self.guard.filter(|_| falls_through);
                self.guard = Some(fell.map_or(jumped, |fell| fell | jumped));
            }
            if self.pending.is_empty() {
                self.guard = None;
                return;
            }
        }
    }

    /// Says whether the instruction can be followed by the next.
    fn write_guarded(&mut self, instr: Instr, whole: u32) -> bool {
        if let (Instr::Jump(then), Some(guard)) = (instr, self.guard) {
            self.put_off(guard, then);
            return false;
        }
        let (Some(holds), Some(then)) = (self.test(instr), instr.target()) else {
            self.write(instr);
            return true;
        };
        let (runs, jumps) = (self.sample.runs[self.at], self.sample.jumps[self.at]);
        let fell = self.guarded(!holds);
        let jumped = self.guard.map_or(holds, |guard| guard ^ fell);
        match self.guard {
            Some(_) if jumps * RARE < whole => self.go_to_if(self.guarded(holds), then as usize),
            Some(guard) if runs.saturating_sub(jumps) * RARE < whole => {
                self.go_to_if(fell, self.at + 1);
                self.put_off(guard, then);
                return false;
            }
            _ => {
                self.put_off(jumped, then);
                self.guard = Some(fell);
            }
        }
        true
    }

    fn put_off(&mut self, jumps: Word<'a>, then: Target) {
        self.pending.entry(then as usize).and_modify(|it| *it = *it | jumps).or_insert(jumps);
    }

    /// Whether a way that passes over the instruction in hand might read a register as it is now.
    pub fn is_needed_elsewhere(&self, register: Slot) -> bool {
        let mut waiting: Vec<usize> = self.pending.keys().copied().collect();
        let mut met = std::collections::HashSet::new();
        while let Some(at) = waiting.pop() {
            if !met.insert(at) {
                continue;
            }
            let (mut instr, mut is_read) = (self.program.code[at], met.len() > FURTHEST);
            instr.operands(|&mut slot, role| is_read |= slot == register && role != Role::Written);
            if is_read {
                return true;
            }
            let always_writes =
                instr.target().is_none() || matches!(instr, Instr::LoadIfWithin { .. });
            if !(always_writes && instr.result() == Some(register)) {
                waiting.extend(instr.target().map(|target| target as usize));
                waiting.extend(instr.falls_through().then_some(at + 1));
            }
        }
        false
    }
}

/// Of a number, or of each in a vector.
pub fn is_within(value: Word, Interval { low, span }: Interval) -> Word {
    let high = low.wrapping_add_unsigned(span);
    match (low, span, high) {
        (_, 0, _) => value.is(low),
        (_, 0xffff_fffe, _) => value.is_not(low.wrapping_sub(1)),
        (i32::MIN, _, _) => !value.more(high),
        (_, _, i32::MAX) => !value.less(low),
        _ => !(value - low).outside(span),
    }
}
