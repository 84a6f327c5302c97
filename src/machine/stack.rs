//! A stack of words whose buffer and height native code can reach.

use std::ops::Deref;

#[derive(Clone, Default)]
pub struct Stack {
    /// Only the first `height` words count.
    pub(super) words: Vec<i32>,
    pub(super) height: usize,
}

impl Stack {
    #[inline(always)]
    pub fn push(&mut self, word: i32) {
        self.add(1)[0] = word;
    }

    /// Puts on `count` words, and gives them to be filled.
    #[inline(always)]
    pub fn add(&mut self, count: usize) -> &mut [i32] {
        if self.words.len() < self.height + count {
            self.grow(count);
        }
        self.height += count;
        &mut self.words[self.height - count..][..count]
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        self.words.resize((self.height + count) / 2 * 3 + 64, 0);
    }

    /// Takes off the top `count` words, and gives them lowest first.
    #[inline(always)]
    pub fn take(&mut self, count: usize) -> &[i32] {
        self.height -= count;
        &self.words[self.height..][..count]
    }

    #[inline(always)]
    pub fn truncate(&mut self, height: usize) {
        self.height = self.height.min(height);
    }
}

impl Deref for Stack {
    type Target = [i32];

    #[inline(always)]
    fn deref(&self) -> &[i32] {
        &self.words[..self.height]
    }
}
