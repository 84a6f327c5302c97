//! The keys by which `seen` knows a position again.

use std::mem::offset_of;

use cranelift_codegen::ir::types::{I32, I64};

use super::{frame::Buffer, translator::Translator, word::Word};
use crate::machine::{
    FIRST_CELL, Instr, Memory, Slot, cell,
    execute::SEEN_COST,
    history::{BUCKETS, NotedKey, SALTS},
    slot_of,
};

/// More cells are mixed by the interpreter.
const MOST_CELLS: usize = 128;

impl<'a> Translator<'a> {
    pub fn mix_key(&mut self, instr: Instr) -> Option<()> {
        if let Instr::Seen { to } = instr {
            self.seen(to);
            return Some(());
        }
        let (board, offset) = (&self.program.board, offset_of!(Memory, history.key));
        let (first, count, cost) = match instr {
            Instr::Mix { value, depth: 0 } => (value, 1, 4),
            Instr::MixCells { first, count } => (first, count.into(), count.into()),
            Instr::MixPosition => {
                let first = board.first_store_cell();
                (slot_of(first), board.cells - board.list_cells.len() - first, board.cells)
            }
            _ => return None,
        };
        if count > MOST_CELLS {
            return None;
        }
        self.spend(cost);
        let key = match instr {
            Instr::MixPosition => self.get(slot_of(cell::MOVER)).signed() << 40,
            _ => self.memory.load(I64, offset),
        };
        self.memory.store(offset, self.mixed(key, first, count));
        Some(())
    }

    /// Notes a key whose bucket is empty, as most are.
    fn seen(&mut self, to: Slot) {
        const WORDS: usize = size_of::<NotedKey>() / 4;
        let [key_at, newest_at, floor_at] = [
            offset_of!(Memory, history.key),
            offset_of!(Memory, history.newest),
            offset_of!(Memory, history.floor),
        ];
        let key = self.memory.load(I64, key_at);
        let bucket = self.memory.step(key & (BUCKETS - 1));
        let (before, length) = (bucket.load(I32, newest_at), self.height(Buffer::History));
        self.interpret_if(before.outside(self.memory.load(I32, floor_at)) | length.is(0), |it| {
            it.spend_on((length.quotient(SEEN_COST.1 as u64) + SEEN_COST.0).to(I32));
            // The last entry, and room for the next.
            let entries = it.run(Buffer::History, (length - 1) * WORDS, 2 * WORDS);
            let sum = entries.get_wide(offset_of!(NotedKey, sum) / 4) + key;
            entries.set(WORDS + offset_of!(NotedKey, key) / 4, key);
            entries.set(WORDS + offset_of!(NotedKey, sum) / 4, sum);
            entries.set(WORDS + offset_of!(NotedKey, before) / 4, before);
            it.set_height(Buffer::History, length + 1);
            bucket.store(newest_at, (length + 1).to(I32));
            it.memory.store(key_at, it.make.constant(I64, 0));
            it.set(to, it.make.number(0));
        });
    }

    /// As [`crate::machine::mix`].
    fn mixed(&self, key: Word<'a>, first: Slot, count: usize) -> Word<'a> {
        let word = |at: usize| match at {
            _ if at < count => self.get(first.wrapping_add(at as Slot)).to(I64),
            _ if at % 4 == 3 => self.make.constant(I64, count as i64 % 4),
            _ => self.make.constant(I64, 0),
        };
        let pair = |at: usize| match first.checked_add(at as Slot + 1) {
            Some(high) if at + 1 < count && usize::from(first) >= FIRST_CELL => {
                self.slots.load(I64, 4 * usize::from(high - 1))
            }
            _ => word(at) | (word(at + 1) << 32),
        };
        (0..=count).step_by(4).fold(key, |key, at| {
            let (left, right) = (pair(at) ^ SALTS[0], pair(at + 2) ^ SALTS[1] ^ key);
            (left * right) ^ left.high_product(right)
        })
    }
}
