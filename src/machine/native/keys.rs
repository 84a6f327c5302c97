//! The keys by which `seen` knows a position again.

use std::{mem::offset_of, ops::Range};

use cranelift_codegen::ir::types::{I32, I64};

use super::{frame::Buffer, translator::Translator, word::Word};
use crate::machine::{
    Instr, Memory, SLOTS, Slot, cell,
    execute::SEEN_COST,
    history::{BUCKETS, NotedKey},
    mixing::{LANE_SALTS, SALTS},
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
        if !(1..=MOST_CELLS).contains(&count) {
            return None;
        }
        self.spend(cost);
        let key = match instr {
            Instr::MixPosition => self.get(slot_of(cell::MOVER)).signed() << 40,
            _ => self.memory.load(I64, offset),
        };
        let key = match count {
            // The word, and the count of the words.
            1 => folded([self.get(first).to(I64), key ^ (1_u64 << 32)], SALTS),
            _ => self.mixed_cells(key, first.into()..usize::from(first) + count),
        };
        self.memory.store(offset, key);
        Some(())
    }

    /// Notes a new key whose bucket holds at most one other, as nearly all do.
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
        let (is_new, is_unsure, after) = (self.new_block(), self.rare_block(), self.new_block());
        self.jump_if(length.is(0), is_unsure);
        self.aside(before.outside(self.memory.load(I32, floor_at)), self.rare_block(), |it| {
            let other = it.run(Buffer::History, (before - 1) * WORDS, WORDS);
            it.jump_if(other.get(offset_of!(NotedKey, before) / 4).is_not(0), is_unsure);
            it.jump_if(other.get_wide(offset_of!(NotedKey, key) / 4).is(key), is_unsure);
            it.jump(is_new);
        });
        self.jump(is_new);
        self.begin(is_unsure);
        self.interpret();
        self.jump(after);
        self.begin(is_new);
        self.spend_on((length.quotient(SEEN_COST.1 as u64) + SEEN_COST.0).to(I32));
        // The last entry, and room for the next.
        let entries = self.run(Buffer::History, (length - 1) * WORDS, 2 * WORDS);
        let sum = entries.get_wide(offset_of!(NotedKey, sum) / 4) + key;
        entries.set(WORDS + offset_of!(NotedKey, key) / 4, key);
        entries.set(WORDS + offset_of!(NotedKey, sum) / 4, sum);
        entries.set(WORDS + offset_of!(NotedKey, before) / 4, before);
        self.set_height(Buffer::History, length + 1);
        bucket.store(newest_at, (length + 1).to(I32));
        self.memory.store(key_at, self.make.constant(I64, 0));
        self.set(to, self.make.number(0));
        self.pay();
        self.jump(after);
        self.begin(after);
    }

    /// As [`crate::machine::mixing::mix_cells`].
    fn mixed_cells(&self, key: Word<'a>, cells: Range<usize>) -> Word<'a> {
        let zero = self.make.constant(I64, 0);
        let pair = |at: usize| match cells.end.saturating_sub(at) {
            0 => zero,
            1 => self.get(at as Slot).to(I64),
            _ => self.slots.load(I64, 4 * at.min(SLOTS - 2)),
        };
        cells.clone().step_by(16).fold(key, |key, first| {
            let sixteen = first..cells.end.min(first + 16);
            let mut sums = [self.make.constant(I64, sixteen.len() as i64), zero];
            for (lane, (at, salts)) in sixteen.step_by(4).zip(LANE_SALTS).enumerate() {
                sums[lane % 2] = folded([pair(at), pair(at + 2)], salts) + sums[lane % 2];
            }
            folded([sums[0], sums[1] ^ key], SALTS)
        })
    }
}

fn folded<'a>([left, right]: [Word<'a>; 2], salts: [u64; 2]) -> Word<'a> {
    (left ^ salts[0]).folded_product(right ^ salts[1])
}
