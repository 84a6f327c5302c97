//! Lists. They never change, so a value is just an offset into one arena.
//!
//! A list is laid out as `[length, finder, items…]`. Constant lists lie below `floor` for good.
//! A list may have a finder: a list `[lowest, places…]` that finds an item without searching.

use std::hint::select_unpredictable;

use super::{Cause, Datum, NOTHING, Type};

pub const LONGEST: usize = 100_000;
const CAPACITY: usize = 1 << 24;

#[derive(Clone, Debug)]
pub struct Lists {
    /// Only the first `top` words count. The buffer stays longer, so that making a list is cheap.
    pub(super) words: Vec<i32>,
    pub(super) top: usize,
    pub(super) floor: usize,
}

impl Default for Lists {
    /// The empty list is at offset 0.
    fn default() -> Lists {
        Lists { words: vec![0, 0], top: 2, floor: 2 }
    }
}

impl Lists {
    #[inline(always)]
    pub fn length(&self, list: i32) -> i32 {
        self.words[list as usize]
    }

    #[inline(always)]
    pub fn items(&self, list: i32) -> &[i32] {
        &self.words[list as usize + 2..][..self.length(list) as usize]
    }

    /// The items at an offset that may be no list's at all.
    pub fn items_if_any(&self, list: i32) -> &[i32] {
        let words = usize::try_from(list).ok().and_then(|at| self.words[..self.top].get(at..));
        let items = words.and_then(|it| it.get(2..)?.get(..usize::try_from(it[0]).ok()?));
        items.unwrap_or_default()
    }

    /// A word of the arena: `list + 1 + n` is item `n`, counting from 1.
    #[inline(always)]
    pub fn word(&self, at: i32) -> i32 {
        self.words[at as usize]
    }

    /// The place of a value that is no list, from 1, or 0 if it is not there.
    #[inline(always)]
    pub fn place(&self, list: i32, value: i32) -> i32 {
        let finder = self.word(list + 1);
        if finder == 0 {
            return self
                .items(list)
                .iter()
                .position(|&it| it == value)
                .map_or(0, |at| at as i32 + 1);
        }
        let finder = self.items(finder);
        let offset = value.wrapping_sub(finder[0]) as u32 as usize;
        finder[1..].get(offset).copied().unwrap_or(0)
    }

    /// How many items [`Lists::place`] may have to look at.
    #[inline(always)]
    pub fn search_cost(&self, list: i32) -> i32 {
        if self.word(list + 1) == 0 { self.length(list) } else { 0 }
    }

    pub fn size(&self) -> usize {
        self.top
    }

    /// How much has been made since the constants.
    pub fn garbage(&self) -> usize {
        self.top - self.floor
    }

    pub fn truncate(&mut self, size: usize) {
        self.top = size;
    }

    pub fn keep_constants(&mut self) {
        self.top = self.floor;
    }

    /// The words in use, and room after them for a list of at most `length` items.
    #[inline(always)]
    pub(super) fn room(&mut self, length: usize) -> Result<(&[i32], &mut [i32]), Cause> {
        if self.words.len() < self.top + 2 + length || length > LONGEST {
            self.grow(length)?;
        }
        let (old, new) = self.words.split_at_mut(self.top);
        Ok((old, &mut new[2..][..length]))
    }

    #[cold]
    fn grow(&mut self, length: usize) -> Result<(), Cause> {
        match self.top + 2 + length {
            _ if length > LONGEST => Err(Cause::ListTooLong),
            needed if needed > CAPACITY => Err(Cause::OutOfMemory),
            needed => {
                self.words.resize((needed + needed / 2 + 256).min(CAPACITY), 0);
                Ok(())
            }
        }
    }

    /// Makes a list of the first `length` words of the room.
    #[inline(always)]
    fn finish(&mut self, length: usize) -> i32 {
        let list = self.top;
        self.words[list..][..2].copy_from_slice(&[length as i32, 0]);
        self.top += 2 + length;
        list as i32
    }

    #[inline]
    pub fn make(&mut self, items: &[i32]) -> Result<i32, Cause> {
        self.room(items.len())?.1.copy_from_slice(items);
        Ok(self.finish(items.len()))
    }

    #[inline(always)]
    pub fn make_short(&mut self, items: [i32; 4], length: usize) -> Result<i32, Cause> {
        self.room(4)?.1.copy_from_slice(&items);
        Ok(self.finish(length))
    }

    /// Makes a list during play, with a finder if it could be a track, such as the open holes.
    pub fn make_track(&mut self, items: &[i32]) -> Result<i32, Cause> {
        let list = self.make(items)?;
        if (8..64).contains(&items.len()) {
            self.add_finder(list, items, 2 * items.len())?;
        }
        Ok(list)
    }

    fn add_finder(&mut self, list: i32, items: &[i32], widest: usize) -> Result<(), Cause> {
        let widen =
            |(lowest, highest): (i32, i32), &item: &i32| (lowest.min(item), highest.max(item));
        let (lowest, highest) = items.iter().fold((i32::MAX, i32::MIN), widen);
        if (0..widest as i64).contains(&(i64::from(highest) - i64::from(lowest))) {
            let finder = self.build(2 + (highest - lowest) as usize, |_, _| 0)?;
            let places = self.items_mut(finder);
            places[0] = lowest;
            for (place, item) in items.iter().enumerate().rev() {
                places[1 + (item - lowest) as usize] = place as i32 + 1;
            }
            self.words[list as usize + 1] = finder;
        }
        Ok(())
    }

    /// Adds a list for good. Lists made since the last constant are dropped.
    pub fn constant(&mut self, items: &[i32]) -> Result<i32, Cause> {
        self.keep_constants();
        let list = self.make(items)?;
        self.add_finder(list, items, (8 * items.len() + 128).min(LONGEST - 1))?;
        self.floor = self.top;
        Ok(list)
    }

    /// The items that pass a test, picked without a branch on the test.
    #[inline(always)]
    pub fn filter(&mut self, list: i32, mut keep: impl FnMut(i32) -> bool) -> Result<i32, Cause> {
        let (length, mut kept) = (self.length(list) as usize, 0);
        let (old, new) = self.room(length)?;
        for &item in &old[list as usize + 2..][..length] {
            new[kept] = item;
            kept += usize::from(keep(item));
        }
        Ok(self.finish(kept))
    }

    /// Makes a list of `length` items, each from its index and the words in use.
    #[inline(always)]
    pub(super) fn build(
        &mut self,
        length: usize,
        item: impl Fn(usize, &[i32]) -> i32,
    ) -> Result<i32, Cause> {
        let (old, new) = self.room(length)?;
        new.iter_mut().enumerate().for_each(|(at, new)| *new = item(at, old));
        Ok(self.finish(length))
    }

    pub(super) fn items_mut(&mut self, list: i32) -> &mut [i32] {
        let length = self.length(list) as usize;
        &mut self.words[list as usize + 2..][..length]
    }

    #[inline(always)]
    pub fn item(&self, list: i32, place: i32) -> Result<i32, Cause> {
        let length = self.length(list);
        if place < 1 || place > length {
            return Err(Cause::NoSuchItem);
        }
        Ok(self.word(list + 1 + place))
    }

    /// Takes no branch, since whether a piece runs off its track is hard to foresee.
    #[inline(always)]
    pub fn item_or(&self, list: i32, place: i32, beyond: i32) -> i32 {
        let is_there = ((place - 1) as u32) < self.length(list) as u32;
        let item = self.word(list + 1 + select_unpredictable(is_there, place, 0));
        select_unpredictable(is_there, item, beyond)
    }

    pub fn equal(&self, a: i32, b: i32, depth: u8) -> bool {
        if a == b || depth == 0 || a == NOTHING || b == NOTHING {
            return a == b;
        }
        let (a, b) = (self.items(a), self.items(b));
        a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| self.equal(a, b, depth - 1))
    }

    /// Roughly how many words a value takes, without looking further than `most`.
    pub fn weight(&self, value: i32, depth: u8, most: i64) -> i64 {
        match depth {
            _ if depth == 0 || value == NOTHING => 1,
            1 => 1 + i64::from(self.length(value)),
            _ => self.items(value).iter().fold(1, |sum, &item| {
                if sum > most { sum } else { sum + self.weight(item, depth - 1, most - sum) }
            }),
        }
    }

    /// Writes a value as plain words, which are the same for equal values.
    pub fn flatten(&self, value: i32, depth: u8, out: &mut impl FnMut(i32)) {
        if depth == 0 || value == NOTHING {
            return out(value);
        }
        out(self.length(value));
        self.items(value).iter().for_each(|&item| self.flatten(item, depth - 1, out));
    }

    /// Reads back what [`Lists::flatten`] wrote.
    pub fn unflatten(&mut self, words: &mut std::slice::Iter<i32>, depth: u8) -> i32 {
        let length = words.next().copied().unwrap_or(0);
        if depth == 0 || length == NOTHING {
            return length;
        }
        // It fitted when it was first made.
        let Ok(list) = self.build(length as usize, |_, _| 0) else { return 0 };
        for at in 0..length as usize {
            self.items_mut(list)[at] = self.unflatten(words, depth - 1);
        }
        list
    }

    pub fn decode(&self, value: i32, ty: &Type) -> Datum {
        let each =
            |ty: &Type| self.items(value).iter().map(|&item| self.decode(item, ty)).collect();
        match ty {
            _ if value == NOTHING => Datum::Nothing,
            Type::Maybe(inner) => self.decode(value, inner),
            Type::List(item) => Datum::List(each(item)),
            Type::Record(record) => {
                let fields = self.items(value).iter().zip(&record.fields);
                Datum::List(fields.map(|(&field, (_, ty))| Datum::scalar(field, ty)).collect())
            }
            Type::Lots(_) => Datum::List(each(&Type::Number.list())),
            _ => Datum::scalar(value, ty),
        }
    }

    pub fn encode(&mut self, value: &Datum) -> i32 {
        let Datum::List(items) = value else { return value.raw() };
        let items: Vec<i32> = items.iter().map(|item| self.encode(item)).collect();
        self.make(&items).unwrap_or(0)
    }
}
