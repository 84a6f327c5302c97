//! Going through the rows on offer. Most often they all rank alike and have different labels, so
//! native code only finds out whether that is so, and leaves the other cases to the interpreter.

use cranelift_codegen::ir::{
    InstBuilder, StackSlotData, StackSlotKind,
    types::{I8, I32, I32X4, I64},
};

use super::{frame::Buffer, translator::Translator, word::Word};
use crate::machine::{Choice, Clashes, Instr, Memory, Slot, Type};

/// Labels are told apart by a mark in a table of so many bytes.
const MARKS: usize = 256;
/// With more rows than this, two would be sure to share a mark.
const MOST_ROWS: usize = 64;
const DIFFERENCES: usize = std::mem::offset_of!(Memory, offers.differences);

impl<'a> Translator<'a> {
    pub fn rank(&mut self, instr: Instr) -> Option<()> {
        match instr {
            Instr::Rank(rank) => {
                self.room(Buffer::Ranks, 1).set(0, self.get(rank));
                let differs = self.word(Buffer::Ranks, self.make.number(0)) ^ self.get(rank);
                self.memory.store(DIFFERENCES, self.memory.load(I32, DIFFERENCES) | differs);
                self.set_height(Buffer::Ranks, self.height(Buffer::Ranks) + 1);
            }
            Instr::RankByColumn { first, width, column } => {
                self.rank_by_column(first, width.into(), column.into())
            }
            Instr::KeepBest { .. } => self
                .interpret_if(self.memory.load(I32, DIFFERENCES).is_not(0), |it| {
                    it.set_height(Buffer::Ranks, it.make.constant(I64, 0))
                }),
            _ => return None,
        }
        Some(())
    }

    fn rank_by_column(&mut self, first: Slot, width: usize, column: usize) {
        let (offered, first) = (self.height(Buffer::Offers), self.get(first));
        let count = (offered.to(I32) - first).to(I64).quotient(width as u64);
        self.interpret_if(count.outside(MOST_ROWS) | self.height(Buffer::Ranks).is_not(0), |it| {
            it.spend_on(offered.to(I32));
            let ranks = it.run(Buffer::Ranks, it.make.number(0), MOST_ROWS);
            let start = [first + column, it.make.number(0), it.make.number(-1)];
            let [_, in_any, in_all] =
                it.fold(count.to(I32), start, |it, at, [word, in_any, in_all]| {
                    let rank = it.word(Buffer::Offers, word);
                    ranks.set_at(at, rank);
                    [word + width, in_any | rank, in_all & rank]
                });
            it.memory.store(DIFFERENCES, in_any & (in_all ^ -1));
            it.set_height(Buffer::Ranks, count);
        });
    }

    /// Whether two rows might have one label, by their values or by sites that share a name.
    pub fn may_clash(&mut self, choice: &Choice, player: usize) -> Word<'a> {
        let offered = self.height(Buffer::Offers);
        let [kind] = &choice.kinds[..] else { return offered.is_not(choice.width) };
        if choice.clashes == Clashes::Possible
            || choice.has_list_labels
            || kind.label.types.len() > 4
        {
            return offered.is_not(choice.width);
        }
        let marks = choice.may_repeat.then(|| self.cleared_marks());
        let namesakes = self.program.board.namesakes[player].iter().map(|&it| i32::from(it));
        // Nothing, which is no site, reads the last entry.
        let namesakes: Vec<i32> = namesakes.chain([0]).collect();
        let count = offered.quotient(choice.width as u64).held_to(MOST_ROWS + 1).to(I32);
        let first = [count.outside(MOST_ROWS).to(I32), self.make.number(0)];
        let [clashes, _] = self.fold(count, first, |it, _, [mut clashes, word]| {
            let row = it.run(Buffer::Offers, word, kind.label.types.len());
            let mut key = it.make.number(0);
            for (column, ty) in kind.label.types.iter().enumerate() {
                let value = row.get(column);
                key = if column == 0 { value } else { key * 61 + value };
                if choice.clashes == Clashes::ByNamesakes && *ty.without_maybe() == Type::Site {
                    clashes = clashes | it.entry(namesakes.clone(), value);
                }
            }
            if let Some(marks) = marks {
                let mark = marks + (key & (MARKS - 1)).to(I64);
                clashes = clashes | mark.load(I8, 0).to(I32);
                mark.store(0, it.make.constant(I8, 1));
            }
            [clashes, word + choice.width]
        });
        clashes.is_not(0)
    }

    /// The address of the table, on the processor's stack.
    fn cleared_marks(&mut self) -> Word<'a> {
        let marks = self.make.emit(|it| {
            let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, MARKS as u32, 4);
            let slot = *self.marks.get_or_insert_with(|| it.create_sized_stack_slot(slot));
            it.ins().stack_addr(I64, slot, 0)
        });
        let zeros = self.make.constant(I32X4, 0);
        (0..MARKS).step_by(16).for_each(|offset| marks.store(offset, zeros));
        marks
    }
}
