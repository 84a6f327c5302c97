//! The memory's buffers and the code's own tables. Every address in either is formed here.

use cranelift_codegen::ir::types::{I8, I32, I32X4, I64};

use super::{frame::Buffer, translator::Translator, word::Word};

/// Some words that are known to lie inside a buffer or a table.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    address: Word<'a>,
    length: usize,
}

impl<'a> Run<'a> {
    fn offset(self, at: usize, words: usize) -> usize {
        assert!(at + words <= self.length, "the translator reaches beyond what it has checked");
        4 * at
    }

    pub fn get(self, at: usize) -> Word<'a> {
        self.address.load(I32, self.offset(at, 1))
    }

    pub fn get_wide(self, at: usize) -> Word<'a> {
        self.address.load(I64, self.offset(at, 2))
    }

    pub fn get_four(self, at: usize) -> Word<'a> {
        self.address.load(I32X4, self.offset(at, 4))
    }

    /// Stores a word or a vector.
    pub fn set(self, at: usize, word: Word<'a>) {
        self.address.store(self.offset(at, word.ty().bytes() as usize / 4), word);
    }

    /// An index beyond the run, which the translator never makes, stands for one inside it.
    fn at(self, index: Word<'a>) -> Word<'a> {
        let last = self.length.checked_sub(1).expect("a run that is indexed has a word");
        self.address.step(if self.length.is_power_of_two() {
            index & last
        } else {
            index.held_to(last)
        })
    }

    pub fn get_at(self, index: Word<'a>) -> Word<'a> {
        self.at(index).load(I32, 0)
    }

    pub fn set_at(self, index: Word<'a>, word: Word<'a>) {
        self.at(index).store(0, word.to(I32));
    }

    /// Stores those of some words whose truths hold, one after another, and gives their number.
    pub fn set_some(
        self,
        first: usize,
        words: impl Iterator<Item = (Word<'a>, Word<'a>)>,
        none: Word<'a>,
    ) -> Word<'a> {
        words.enumerate().fold(none, |kept, (at, (word, is_kept))| {
            // No more can have been kept than have been tried.
            self.offset(first + at, 1);
            self.address.step(kept).store(4 * first, word);
            kept + is_kept.to(I64)
        })
    }
}

impl<'a> Translator<'a> {
    pub fn height(&self, buffer: Buffer) -> Word<'a> {
        self.memory.load(I64, buffer.height())
    }

    pub fn set_height(&self, buffer: Buffer, height: Word<'a>) {
        self.memory.store(buffer.height(), height);
    }

    fn extent(&self, buffer: Buffer) -> [Word<'a>; 2] {
        buffer.extent().map(|offset| self.memory.load(I64, offset))
    }

    /// A word of a buffer. Only a way not taken can have an index beyond it, and reads the last.
    pub fn word(&self, buffer: Buffer, index: Word<'a>) -> Word<'a> {
        let [start, size] = self.extent(buffer);
        let mut index = index.to(I64);
        match self.guard {
            Some(_) => index = index.held_to(size - 1),
            // The processor need not wait for a branch, as it must for the other.
            None => self.leave_if(!size.outside(index)),
        }
        start.step(index).load(I32, 0)
    }

    /// So many words from an index on. If they are not all there, the interpreter takes over.
    pub fn run(&self, buffer: Buffer, index: Word<'a>, length: usize) -> Run<'a> {
        self.checked(buffer, index.to(I32), length)
    }

    /// The index must be too small to overflow, as every height is.
    fn checked(&self, buffer: Buffer, index: Word<'a>, length: usize) -> Run<'a> {
        assert!(self.guard.is_none(), "under a guard the check would not leave");
        let ([start, size], index) = (self.extent(buffer), index.to(I64));
        self.leave_if((index + length).outside(size));
        Run { address: start.step(index), length }
    }

    /// Room for so many words above those in use.
    pub fn room(&self, buffer: Buffer, length: usize) -> Run<'a> {
        self.checked(buffer, self.height(buffer), length)
    }

    /// Fills some room, under a guard too. Where that does not hold, the room need not be there.
    pub fn fill_room(&mut self, buffer: Buffer, length: usize, fill: impl FnOnce(&Self, Run<'a>)) {
        let ([start, size], height, after) =
            (self.extent(buffer), self.height(buffer), self.new_block());
        self.aside((height + length).outside(size), self.rare_block(), |it| {
            it.leave_if(it.make.constant(I8, 1));
            it.jump(after);
        });
        fill(self, Run { address: start.step(height), length });
        self.jump(after);
        self.begin(after);
    }

    /// A row of a constant table. If there is no such row, the interpreter takes over.
    pub fn row(&mut self, table: Vec<i32>, width: usize, row: Word<'a>) -> Run<'a> {
        let last = (table.len() / width).checked_sub(1).expect("a table has a row");
        let start = self.keep(table);
        assert!(self.guard.is_none(), "under a guard the check would not leave");
        self.leave_if(row.outside(last));
        Run { address: start.step(row.to(I64) * width), length: width }
    }

    /// An entry of a constant table. An index beyond it reads the last.
    pub fn entry(&mut self, table: Vec<i32>, index: Word<'a>) -> Word<'a> {
        let last = table.len().checked_sub(1).expect("a table has an entry");
        self.keep(table).step(index.held_to(last)).load(I32, 0)
    }

    /// Gives the address at which a table will stay as long as the code.
    fn keep(&mut self, table: Vec<i32>) -> Word<'a> {
        self.tabled += table.len();
        let known = self.tables.iter().position(|known| **known == *table);
        let index = known.unwrap_or_else(|| {
            self.tables.push(table.into());
            self.tables.len() - 1
        });
        self.make.constant(I64, self.tables[index].as_ptr().expose_provenance() as i64)
    }
}
