//! The moves of the choice at hand, as rows of words.

use std::collections::HashSet;

use super::{Cause, Choice, Lists, mix, stack::Stack};

pub(super) const MOST_MOVES: usize = 100_000;
const MOST_WORDS: usize = 16 * MOST_MOVES;
const HEAVIEST: i64 = 1 << 24;

#[derive(Clone, Default)]
pub struct Offers {
    /// Only the first `length` words count. The buffer stays longer, so that adding is one store.
    pub(super) words: Vec<i32>,
    pub length: usize,
    /// Where the row being ranked, or the one chosen, begins.
    pub row: usize,
    pub(super) ranks: Stack,
    /// Not zero if two of the ranks differ.
    pub(super) differences: i32,
    pub keeps_repeats: bool,
}

impl Offers {
    pub fn words(&self) -> &[i32] {
        &self.words[..self.length]
    }

    #[inline(always)]
    pub fn column(&self, column: usize) -> i32 {
        self.words[self.row + column]
    }

    /// Room for `count` more words. They count once `length` is raised.
    #[inline(always)]
    pub fn room(&mut self, count: usize) -> Result<&mut [i32], Cause> {
        if self.words.len() < self.length + count {
            self.grow(count)?;
        }
        Ok(&mut self.words[self.length..][..count])
    }

    #[cold]
    fn grow(&mut self, count: usize) -> Result<(), Cause> {
        if self.length + count > MOST_WORDS {
            return Err(Cause::TooManyMoves);
        }
        self.words.resize((2 * (self.length + count)).clamp(256, MOST_WORDS), 0);
        Ok(())
    }

    #[inline(always)]
    pub fn add(&mut self, words: &[i32]) -> Result<(), Cause> {
        self.room(words.len())?.copy_from_slice(words);
        self.length += words.len();
        Ok(())
    }

    /// Keeps the rows from `first` on that pass, given their index and the words so far kept.
    #[inline(always)]
    fn retain(
        &mut self,
        first: usize,
        width: usize,
        mut keep: impl FnMut(usize, &[i32], &[i32]) -> bool,
    ) {
        let (mut kept, mut at, mut index) = (first, first, 0);
        while at < self.length {
            if keep(index, &self.words[at..][..width], &self.words[first..kept]) {
                if kept != at {
                    self.words.copy_within(at..at + width, kept);
                }
                kept += width;
            }
            (at, index) = (at + width, index + 1);
        }
        self.length = kept;
    }

    #[inline(always)]
    pub fn rank(&mut self, rank: i32) {
        self.ranks.push(rank);
        self.differences |= rank ^ self.ranks[0];
    }

    pub fn rank_by_column(&mut self, first: usize, width: usize, column: usize) {
        (first..self.length).step_by(width).for_each(|row| self.rank(self.words[row + column]));
    }

    pub fn keep_best(&mut self, first: usize, width: usize) {
        let mut ranks = std::mem::take(&mut self.ranks);
        if std::mem::take(&mut self.differences) != 0
            && let Some(&best) = ranks.iter().max()
        {
            self.retain(first, width, |index, _, _| ranks[index] == best);
        }
        ranks.truncate(0);
        self.ranks = ranks;
    }

    /// Drops each row whose label an earlier row has, and counts those left.
    #[inline(always)]
    pub fn settle(&mut self, choice: &Choice, lists: &Lists) -> Result<usize, Cause> {
        if choice.may_repeat && self.length > choice.width && !self.keeps_repeats {
            if choice.has_list_labels && self.weight(choice, lists) > HEAVIEST {
                return Err(Cause::OutOfMemory);
            }
            self.drop_repeats(choice, lists);
        }
        let count = if choice.width == 1 { self.length } else { self.length / choice.width };
        if count > MOST_MOVES { Err(Cause::TooManyMoves) } else { Ok(count) }
    }

    /// Lists can share their items, so a few rows may stand for more words than could be compared.
    #[inline(never)]
    fn weight(&self, choice: &Choice, lists: &Lists) -> i64 {
        let rows = self.words().chunks(choice.width);
        let values = rows.flat_map(|row| row.iter().zip(&choice.kind(row).0.depths));
        values.fold(0, |sum, (&value, &depth)| sum + lists.weight(value, depth, HEAVIEST - sum))
    }

    fn drop_repeats(&mut self, choice: &Choice, lists: &Lists) {
        let width = choice.width;
        let label_end = |row: &[i32]| {
            let (kind, start) = choice.kind(row);
            start + kind.label.types.len()
        };
        if choice.has_list_labels || self.length > 200 * width {
            let mut known = HashSet::new();
            return self.retain(0, width, |_, row, _| {
                let mut key = 0;
                for (&value, &depth) in row[..label_end(row)].iter().zip(&choice.kind(row).0.depths)
                {
                    lists.flatten(value, depth, &mut |word| key = mix(key, &[word]));
                }
                known.insert(key)
            });
        }
        // Most labels are new, and a bit for each spares the search that would show it.
        let mut maybe_known = [0_u64; 8];
        self.retain(0, width, |_, row, kept| {
            let label = &row[..label_end(row)];
            let key = label
                .iter()
                .fold(0_u32, |key, &word| key.wrapping_mul(61).wrapping_add(word as u32));
            let (word, bit) = (&mut maybe_known[key as usize / 64 % 8], 1 << (key % 64));
            let is_new = *word & bit == 0;
            *word |= bit;
            is_new || !kept.chunks(width).any(|other| other.iter().zip(label).all(|(a, b)| a == b))
        });
    }
}
