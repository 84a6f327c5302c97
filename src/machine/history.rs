//! The positions met so far, for rules about repetition.
//!
//! Only 64-bit keys are kept, in a chained table whose newest entries come off in constant time,
//! because undo, search and look-ahead all go back to an earlier moment.

use super::Chain;

pub(super) const BUCKETS: usize = 1 << 11;

/// A moment in a history, to go back to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    pub length: u32,
    pub floor: u32,
}

/// The keys that `seen` knows, apart from any machine. Cloning it copies none of them.
#[derive(Clone, Debug, Default)]
pub struct SavedHistory {
    keys: Chain<u64>,
    /// A hash of the set of keys; 0 if there are none.
    pub digest: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct NotedKey {
    pub key: u64,
    /// This key and all the earlier ones, added up.
    pub sum: u64,
    /// The entry before this one in its bucket, counting from 1.
    pub before: u32,
}

#[derive(Clone)]
pub struct History {
    /// Only the first `length` count.
    pub(super) entries: Vec<NotedKey>,
    pub(super) length: usize,
    pub(super) newest: [u32; BUCKETS],
    /// This many entries have been forgotten.
    pub(super) floor: u32,
    /// For each entry, the keys up to it as saved histories hold them. Only the first `shared` count.
    chains: Vec<Chain<u64>>,
    shared: usize,
    /// The key being put together.
    pub key: u64,
}

impl Default for History {
    fn default() -> History {
        History {
            entries: Vec::new(),
            length: 0,
            newest: [0; BUCKETS],
            floor: 0,
            chains: Vec::new(),
            shared: 0,
            key: 0,
        }
    }
}

impl History {
    /// Notes the key put together since the last call, and says whether it was known.
    #[inline]
    pub fn seen(&mut self) -> bool {
        let key = std::mem::take(&mut self.key);
        let mut at = self.newest[key as usize % BUCKETS];
        while at > self.floor {
            let NotedKey { key: other, before, .. } = self.entries[at as usize - 1];
            if other == key {
                return true;
            }
            at = before;
        }
        self.add(key);
        false
    }

    #[inline]
    fn add(&mut self, key: u64) {
        let (sum, newest) =
            (self.sum().wrapping_add(key), &mut self.newest[key as usize % BUCKETS]);
        if self.length == self.entries.len() {
            self.entries.resize(self.length / 2 * 3 + 16, NotedKey::default());
        }
        self.entries[self.length] = NotedKey { key, sum, before: *newest };
        self.length += 1;
        *newest = self.length as u32;
    }

    #[inline]
    fn sum(&self) -> u64 {
        self.entries[..self.length].last().map_or(0, |last| last.sum)
    }

    /// Not to be called during a look-ahead, which may yet bring back what has been forgotten.
    #[inline]
    pub fn save(&mut self) -> SavedHistory {
        if self.length == 0 { SavedHistory::default() } else { self.share() }
    }

    fn share(&mut self) -> SavedHistory {
        if self.floor > 0 {
            let kept = self.entries[self.floor as usize..self.length].to_vec();
            self.go_back(Mark::default());
            kept.into_iter().for_each(|entry| self.add(entry.key));
        }
        self.chains.truncate(self.shared);
        let mut keys = self.chains.last().cloned().unwrap_or_default();
        for entry in &self.entries[self.shared..self.length] {
            keys.push(entry.key);
            self.chains.push(keys.clone());
        }
        self.shared = self.length;
        SavedHistory { keys, digest: self.sum() }
    }

    /// Takes time only for the keys in which the two histories differ.
    #[inline]
    pub fn load(&mut self, saved: &SavedHistory) {
        if saved.keys.len() > 0 || self.length > 0 {
            self.restore(saved);
        }
    }

    fn restore(&mut self, saved: &SavedHistory) {
        let is_here = |chain: &Chain<u64>| {
            chain.len() <= self.shared && self.chains[chain.len() - 1].is(chain)
        };
        let missing: Vec<_> =
            saved.keys.backwards().take_while(|(_, chain)| !is_here(chain)).collect();
        self.go_back(Mark { length: (saved.keys.len() - missing.len()) as u32, floor: 0 });
        for (key, chain) in missing.into_iter().rev() {
            self.add(key);
            self.chains.truncate(self.shared);
            self.chains.push(chain.clone());
            self.shared += 1;
        }
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.length
    }

    pub fn forget(&mut self) {
        self.floor = self.length as u32;
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { length: self.length as u32, floor: self.floor }
    }

    #[inline]
    pub fn go_back(&mut self, mark: Mark) {
        let length = self.length.min(mark.length as usize);
        if length == 0 && self.length > BUCKETS / 16 {
            self.newest.fill(0);
        } else {
            for &NotedKey { key, before, .. } in self.entries[length..self.length].iter().rev() {
                self.newest[key as usize % BUCKETS] = before;
            }
        }
        (self.length, self.shared) = (length, self.shared.min(length));
        self.floor = mark.floor.min(length as u32);
    }
}
