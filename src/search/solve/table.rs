//! The solver's transposition table: bounds on the values of positions.
//!
//! It is split into parts that grow one at a time, so a small game takes little memory and growing
//! never needs room for two tables. Once full, it keeps the entries that took the most work.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Key, Watch, prefetch};

const PARTS: usize = 32;
const VALUE_BITS: u32 = 20;
/// Bounds beyond this are kept as weaker ones.
const LARGEST: i64 = (1 << (VALUE_BITS - 1)) - 1;
/// No bound at all.
pub const UNBOUNDED: i64 = 1 << 40;

#[derive(Clone, Copy)]
pub struct Known {
    pub least: i64,
    pub most: i64,
    /// The step that last settled a test.
    pub best: Option<usize>,
    /// The number of bits in the count of positions that it took.
    pub work: u32,
}

impl Known {
    pub const NOTHING: Known = Known { least: -UNBOUNDED, most: UNBOUNDED, best: None, work: 0 };
}

#[derive(Clone, Copy)]
struct Entry {
    key: u64,
    /// From the top: 12 more bits of the key, the least, the most, the step, the work. 0 is empty.
    rest: u64,
}

impl Entry {
    fn new(key: Key, known: Known) -> Entry {
        let least = known.least.clamp(-LARGEST, LARGEST - 1) + LARGEST;
        let most = known.most.clamp(1 - LARGEST, LARGEST) + LARGEST;
        let best = known.best.filter(|&best| best < 63).map_or(0, |best| best as u64 + 1);
        let bounds = (least << VALUE_BITS | most) as u64;
        let rest = u64::from(key.0[2] >> 20) << 52 | bounds << 12 | best << 6;
        Entry { key: key.low(), rest: rest | u64::from(known.work.clamp(1, 63)) }
    }

    #[inline]
    fn is_of(self, key: Key) -> bool {
        self.key == key.low() && (self.rest >> 52) as u32 == key.0[2] >> 20 && self.rest != 0
    }

    #[inline]
    fn known(self) -> Known {
        let value = |shift: u32| (self.rest >> shift & ((1 << VALUE_BITS) - 1)) as i64 - LARGEST;
        let (least, most) = (value(12 + VALUE_BITS), value(12));
        Known {
            least: if least == -LARGEST { -UNBOUNDED } else { least },
            most: if most == LARGEST { UNBOUNDED } else { most },
            best: ((self.rest >> 6 & 63) as usize).checked_sub(1),
            work: self.work(),
        }
    }

    fn work(self) -> u32 {
        (self.rest & 63) as u32
    }
}

/// An entry that threads share without a lock. Its key is kept mixed with the rest, so that halves
/// written by two threads make the entry of no position.
#[derive(Default)]
struct Place([AtomicU64; 2]);

impl Place {
    #[inline]
    fn read(&self) -> Entry {
        let rest = self.0[1].load(Relaxed);
        Entry { key: self.0[0].load(Relaxed) ^ rest, rest }
    }

    #[inline]
    fn write(&self, entry: Entry) {
        self.0[0].store(entry.key ^ entry.rest, Relaxed);
        self.0[1].store(entry.rest, Relaxed);
    }
}

/// One cache line.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([Place; 4]);

impl Bucket {
    #[inline]
    fn put(&self, entry: Entry) {
        let cost = |place: &&Place| {
            let old = place.read();
            if old.key == entry.key { 0 } else { 1 + old.work() }
        };
        self.0.iter().min_by_key(cost).into_iter().for_each(|place| place.write(entry));
    }
}

#[inline]
fn bucket_in(part: &[Bucket], key: u64) -> &Bucket {
    &part[(((key >> 32) * part.len() as u64) >> 32) as usize]
}

pub struct Table {
    parts: [Vec<Bucket>; PARTS],
    /// The most buckets in a part.
    largest: usize,
}

impl Table {
    pub fn new(most_bytes: usize) -> Table {
        let largest = (most_bytes / PARTS / size_of::<Bucket>()).clamp(1, u32::MAX as usize);
        Table { parts: std::array::from_fn(|_| vec![Bucket::default()]), largest }
    }

    pub fn bytes(&self) -> usize {
        self.parts.iter().map(|part| size_of_val(&part[..])).sum()
    }

    #[inline]
    fn bucket(&self, key: Key) -> &Bucket {
        bucket_in(&self.parts[key.0[0] as usize % PARTS], key.low())
    }

    #[inline]
    pub fn fetch(&self, key: Key) {
        prefetch(self.bucket(key));
    }

    #[inline]
    pub fn get(&self, key: Key) -> Known {
        let mut entries = self.bucket(key).0.iter().map(Place::read);
        entries.find(|entry| entry.is_of(key)).map_or(Known::NOTHING, Entry::known)
    }

    #[inline]
    pub fn put(&self, key: Key, known: Known) {
        self.bucket(key).put(Entry::new(key, known));
    }

    /// Grows to hold so many entries, as far as the memory and the time go.
    pub fn make_room(&mut self, entries: u64, watch: &Watch, threads: usize) {
        let size = (entries / PARTS as u64 / 4).min(self.largest as u64) as usize;
        let (host, deadline) = (watch.host(), watch.deadline);
        let waiting = self
            .parts
            .iter_mut()
            .filter(|part| part.len() < size && !host.is_stopped() && !deadline.has_passed());
        host.share_out(threads, waiting, |part| {
            let mut larger = Vec::new();
            if larger.try_reserve_exact(size).is_err() {
                return;
            }
            larger.resize_with(size, Bucket::default);
            let entries = part.iter().flat_map(|bucket| &bucket.0).map(Place::read);
            entries.filter(|it| it.rest != 0).for_each(|it| bucket_in(&larger, it.key).put(it));
            *part = larger;
        });
    }
}
