//! Reading lists, and making short ones.

use cranelift_codegen::ir::{
    Block,
    types::{I32, I64},
};

use super::{
    buffers::Run, cells::MOST_UNROLLED, frame::Buffer, translator::Translator, word::Word,
};
use crate::machine::{
    Instr, ListOp, Slot, cell, list_ops::are_small_and_distinct, memory::STACK_ROOM, slot_of,
};

/// Only the lists in so many words of constants are looked at while compiling.
const MOST_CONSTANTS: usize = 1 << 14;

impl<'a> Translator<'a> {
    /// A word of the arena. Those of constant lists are known while compiling.
    pub fn list_word(&self, index: Word<'a>) -> Word<'a> {
        let lists = &self.program.lists;
        match index.known().filter(|&at| (at as usize) < lists.floor) {
            Some(at) => self.make.number(lists.word(at)),
            None => self.word(Buffer::Lists, index),
        }
    }

    pub fn short_list(&self, list: Slot) -> Option<&'a [i32]> {
        Some(self.program.lists.items(self.constant(list)?)).filter(|it| it.len() <= MOST_UNROLLED)
    }

    pub fn has_finder(&self, list: Slot) -> bool {
        let lists = &self.program.lists;
        self.constant(list).is_some_and(|list| list >= 0 && lists.word(list + 1) != 0)
    }

    /// The place of an item from 1, or 0, in a list that has a finder.
    pub fn place(&self, list: Word<'a>, item: Word<'a>) -> Word<'a> {
        let finder = self.list_word(list + 1);
        let offset = item - self.list_word(finder + 2);
        let is_there = (self.list_word(finder) - 1).outside(offset);
        is_there.pick(self.list_word(finder + 3 + offset), 0)
    }

    /// The place of an item that must be there.
    pub fn sure_place(&mut self, list: Slot, item: Slot) -> Word<'a> {
        let place = self.search(list, item);
        self.leave_if(place.is(0));
        place
    }

    pub fn use_lists(&mut self, instr: Instr) -> Option<()> {
        use Instr::*;
        match instr {
            Lookup { to, index, table } => {
                self.set(to, self.list_word(self.get(index) + (table + 2)))
            }
            Length { to, list } => self.set(to, self.list_word(self.get(list))),
            Item { to, list, place } => {
                let (list, place) = (self.get(list), self.get(place));
                self.leave_if(!self.list_word(list).outside(place - 1));
                self.set(to, self.list_word(list + 1 + place));
            }
            IfIn { item, list, wanted, then } => {
                let place = self.search(list, item);
                self.pay();
                self.go_to_if(if wanted { place.is_not(0) } else { place.is(0) }, then as usize);
            }
            Place { to, list, item } => {
                let place = self.sure_place(list, item);
                self.set(to, place);
            }
            Around { to, list, item, steps } => {
                let (place, list) = (self.sure_place(list, item), self.get(list));
                let (_, index) =
                    (place - 1 + self.get(steps)).divided(self.list_word(list).most(1));
                self.set(to, self.list_word(list + 2 + index));
            }
            Along { to, list, item, steps, beyond } => {
                let (place, list) = (self.sure_place(list, item) + self.get(steps), self.get(list));
                let is_there = self.list_word(list).outside(place - 1);
                self.set(to, is_there.pick(self.list_word(list + 1 + place), self.get(beyond)));
            }

            ListOf { to, values, count } => {
                let room = self.room(Buffer::Lists, 6);
                let values = values.iter().take(count.into());
                values.enumerate().for_each(|(at, &value)| room.set(2 + at, self.get(value)));
                self.finish_list(to, room, self.make.constant(I64, count.into()));
            }
            List { op: op @ (ListOp::Without(0) | ListOp::Distinct(0)), to, a, b } => {
                let (list, value) = (self.get(a), self.get(b));
                let length = self.list_word(list);
                let after = self.new_block();
                if op == ListOp::Distinct(0) {
                    self.pass_distinct_constant(to, list, length, after);
                }
                self.interpret_if(length.outside(4), |it| {
                    it.thin(to, list, length, (op == ListOp::Without(0)).then_some(value))
                });
                self.jump(after);
                self.begin(after);
            }
            Holding { to, counters, list } => {
                let cells = self.cells_of(counters, list)?;
                self.spend(cells.len());
                let room = self.room(Buffer::Lists, 2 + cells.len());
                self.finish_list(to, room, self.keep_holding(room, 2, &cells));
            }
            Height { to } => self.set(to, self.height(Buffer::Stack).to(I32)),
            Push(value) => {
                let height = self.height(Buffer::Stack);
                self.leave_if(height.outside(STACK_ROOM - 1));
                self.room(Buffer::Stack, 1).set(0, self.get(value));
                self.set_height(Buffer::Stack, height + 1);
            }
            Winners(list) => {
                let players = self.short_list(list)?;
                self.spend(players.len());
                let bits = players.iter().fold(0, |bits, player| bits | 1 << player);
                self.set(slot_of(cell::WINNERS), self.make.number(bits));
            }
            _ => return None,
        }
        Some(())
    }

    /// Rules often ask whether a track that they have looked up has a site twice.
    fn pass_distinct_constant(&mut self, to: Slot, list: Word<'a>, length: Word<'a>, after: Block) {
        let lists = &self.program.lists;
        let is_distinct = |list| {
            let items = lists.items_if_any(list as i32);
            i32::from((5..=128).contains(&items.len()) && are_small_and_distinct(items))
        };
        let table = (0..lists.floor.min(MOST_CONSTANTS)).map(is_distinct).chain([0]).collect();
        let is_distinct = self.entry(table, list);
        self.aside(is_distinct.is_not(0), self.new_block(), |it| {
            it.spend_on(length);
            it.pay();
            it.set(to, list);
            it.jump(after);
        });
    }

    /// Makes a list of the words from the third of the room on.
    pub fn finish_list(&self, to: Slot, room: Run<'a>, length: Word<'a>) {
        let list = self.height(Buffer::Lists);
        // The length, and no finder.
        room.set(0, length);
        self.set_height(Buffer::Lists, list + length + 2);
        self.set(to, list.to(I32));
    }

    /// Writes the sites that hold counters, and gives their number.
    pub fn keep_holding(&self, room: Run<'a>, first: usize, cells: &[(i32, Slot)]) -> Word<'a> {
        let site = |&(site, cell): &(i32, Slot)| (self.make.number(site), self.get(cell).is_not(0));
        room.set_some(first, cells.iter().map(site), self.make.constant(I64, 0))
    }

    /// A list of up to four items, without the first that is some value, or else without repeats.
    fn thin(&mut self, to: Slot, list: Word<'a>, length: Word<'a>, unwanted: Option<Word<'a>>) {
        let (old, room) = (self.run(Buffer::Lists, list + 2, 4), self.room(Buffer::Lists, 6));
        let items = [0, 1, 2, 3].map(|at| old.get(at));
        let is_kept = |at: usize| {
            let earlier = items[..at].iter();
            let is_wanted = match unwanted {
                Some(value) => {
                    Some(earlier.fold(items[at].is_not(value), |is, it| is | it.is(value)))
                }
                None => earlier.map(|it| it.is_not(items[at])).reduce(|a, b| a & b),
            };
            is_wanted.into_iter().fold(length.more(at), |is_there, is_wanted| is_there & is_wanted)
        };
        let kept = (0..4).map(|at| (items[at], is_kept(at)));
        self.finish_list(to, room, room.set_some(2, kept, self.make.constant(I64, 0)));
    }
}
