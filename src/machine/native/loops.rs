//! Instructions that go through a list which is not known while compiling.

use cranelift_codegen::ir::types::{I32, I64};

use super::{frame::Buffer, translator::Translator, word::Word};
use crate::machine::{Instr, LARGEST, ListOp, Slot};

/// A longer list is made by the interpreter.
const LONGEST: usize = 64;

impl<'a> Translator<'a> {
    /// Writes a loop over the numbers from 0 to below `count`, which hands some words on from turn
    /// to turn.
    pub fn fold<const N: usize>(
        &mut self,
        count: Word<'a>,
        first: [Word<'a>; N],
        turn: impl FnOnce(&mut Self, Word<'a>, [Word<'a>; N]) -> [Word<'a>; N],
    ) -> [Word<'a>; N] {
        let variable = |word: Word<'a>| {
            let ty = word.ty();
            let variable = self.make.builder().declare_var(ty);
            self.assign(variable, word);
            variable
        };
        let (index, carried) = (variable(self.make.number(0)), first.map(variable));
        let (top, after) = (self.new_block(), self.new_block());
        self.jump_if(count.less(1), after);
        self.jump(top);
        self.switch_to(top);
        let at = self.make.read(index);
        let next = turn(self, at, carried.map(|it| self.make.read(it)));
        carried.into_iter().zip(next).for_each(|(variable, word)| self.assign(variable, word));
        self.assign(index, at + 1);
        self.jump_if(self.make.read(index).less(count), top);
        self.make.builder().seal_block(top);
        self.jump(after);
        self.begin(after);
        carried.map(|it| self.make.read(it))
    }

    /// The place of an item from 1, or 0. A list without a finder is searched, which costs fuel.
    pub fn search(&mut self, list: Slot, item: Slot) -> Word<'a> {
        let (has_finder, list, item) = (self.has_finder(list), self.get(list), self.get(item));
        if has_finder {
            return self.place(list, item);
        }
        let [place, cost] = [(); 2].map(|()| self.make.builder().declare_var(I32));
        let after = self.new_block();
        self.aside(self.list_word(list + 1).is(0), self.new_block(), |it| {
            let length = it.list_word(list);
            // From the end, so that the first is found without a branch.
            let [found] = it.fold(length, [it.make.number(0)], |it, at, [found]| {
                let place = length - at;
                [it.list_word(list + 1 + place).is(item).pick(place, found)]
            });
            it.assign(place, found);
            it.assign(cost, length);
            it.jump(after);
        });
        self.assign(place, self.place(list, item));
        self.assign(cost, self.make.number(0));
        self.jump(after);
        self.begin(after);
        self.charge(self.make.read(cost));
        self.make.read(place)
    }

    pub fn go_through_list(&mut self, instr: Instr) -> Option<()> {
        use Instr::*;
        match instr {
            Total { to, counters, list } => {
                let (base, list) = (self.get(counters), self.get(list));
                let (length, none) = (self.list_word(list), self.make.constant(I64, 0));
                self.spend_on(length);
                let [total] = self.fold(length, [none], |it, at, [total]| {
                    [total + it.get_at(base, it.list_word(list + 2 + at)).signed()]
                });
                self.leave_if(total.outside(LARGEST));
                self.set(to, total.to(I32));
            }
            Holding { to, counters, list } => {
                let (base, list) = (self.get(counters), self.get(list));
                self.make_list(to, self.list_word(list), |it, at| {
                    let site = it.list_word(list + 2 + at);
                    (site, Some(it.get_at(base, site).is_not(0)))
                });
            }
            List { op: ListOp::Range, to, a, b } => {
                let first = self.get(a);
                let length = (self.get(b) - first + 1).most(0);
                self.make_list(to, length, |_, at| (first + at, None));
            }
            List { op: ListOp::Pick, to, a, b } => {
                let (list, places) = (self.get(a), self.get(b));
                let length = self.list_word(list);
                self.make_list(to, self.list_word(places), |it, at| {
                    let place = it.list_word(places + 2 + at);
                    it.leave_if(!length.outside(place - 1));
                    (it.list_word(list + 1 + place), None)
                });
            }
            Scatter { to, counters, list, site, count } => {
                let (base, track, count) = (self.get(counters), self.get(list), self.get(count));
                let length = self.list_word(track);
                self.interpret_if(!(length + length).outside(count), |it| {
                    let place = it.sure_place(list, site);
                    it.spend_on(count);
                    let [_, last] = it.fold(count, [place, it.get(site)], |it, _, [place, _]| {
                        let place = place.less(length).pick(place, 0);
                        let site = it.list_word(track + 2 + place);
                        let held = it.get_at(base, site) + 1;
                        // The interpreter sows again from the start, and overflows here as well.
                        it.leave_if(held.more(LARGEST));
                        it.set_at(base, site, held);
                        [place + 1, site]
                    });
                    it.set(to, last);
                });
            }
            _ => return None,
        }
        Some(())
    }

    /// Makes a list from `count` items, each perhaps kept only if a truth holds. Each costs fuel.
    fn make_list(
        &mut self,
        to: Slot,
        count: Word<'a>,
        item: impl FnOnce(&mut Self, Word<'a>) -> (Word<'a>, Option<Word<'a>>),
    ) {
        self.interpret_if(count.outside(LONGEST), |it| {
            it.spend_on(count);
            let room = it.room(Buffer::Lists, 2 + LONGEST);
            let [kept] = it.fold(count, [it.make.constant(I64, 2)], |it, at, [kept]| {
                let (item, is_kept) = item(it, at);
                room.set_at(kept, item);
                [is_kept.map_or_else(|| kept + 1, |is_kept| kept + is_kept.to(I64))]
            });
            it.finish_list(to, room, kept - 2);
        });
    }
}
