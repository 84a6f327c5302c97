//! The first tests of a loop over occupied sites, made on all its sites at once. Each place of the
//! track is a bit, and those for which the loop would do nothing are dropped before it begins.

use super::{LARGEST, SLOTS, Slot, bulk::at, lanes, track::shuffled};

/// Some numbers: from `low` to `low + span`, counting round past the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i32,
    pub span: u32,
}

impl Interval {
    #[inline(always)]
    pub fn has(self, number: i32) -> bool {
        number.wrapping_sub(self.low) as u32 <= self.span
    }
}

/// What a test asks of each place. With `steps`, it asks of the place so much further on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    /// The same for all: the slot at `base + index`.
    Slot { base: Slot, index: Slot, within: Interval },
    /// Likewise: the sum of some cells. If that overflows, the loop is left to say so.
    Total { cells: Vec<Slot>, within: Interval },
    /// Whether it is one of these.
    Places { places: u32, steps: Slot },
    /// Its site's cell. `shuffle` is the track's table from [`super::Track::shuffle`].
    Cell { base: Slot, shuffle: Slot, steps: Slot, within: Interval },
}

/// Where places go from a test: [`KEPT`], [`DROPPED`], or on to the test whose index is two lower.
pub type Way = usize;
pub const KEPT: Way = 0;
pub const DROPPED: Way = 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    pub condition: Condition,
    /// If it holds, and if not.
    pub ways: [Way; 2],
}

/// The last test is made first, and each leads only to earlier ones.
#[derive(Clone, Debug, Default)]
pub struct Sieve(pub Vec<Test>);

impl Sieve {
    pub const MOST_TESTS: usize = 14;

    /// In fuel.
    pub fn cost(&self) -> usize {
        4 * self.0.len()
    }

    #[inline(never)]
    pub(super) fn sift(&self, slots: &[i32; SLOTS], places: u32) -> u32 {
        let slot = |slot: Slot| slots[usize::from(slot)];
        let all = |holds: bool| u32::from(holds).wrapping_neg();
        let mut reached = [0; Sieve::MOST_TESTS + 2];
        reached[self.0.len() + 1] = places;
        for (index, Test { condition, ways }) in self.0.iter().enumerate().rev() {
            let mut here = reached[index + 2];
            if here == 0 {
                continue;
            }
            let holds = match *condition {
                Condition::Slot { base, index, within } => {
                    all(within.has(slots[at(base.into(), slot(index))]))
                }
                Condition::Total { ref cells, within } => {
                    let total: i64 = cells.iter().map(|&cell| i64::from(slot(cell))).sum();
                    here &= all(total <= LARGEST.into());
                    all(within.has(total as i32))
                }
                Condition::Places { places, steps } => before(places, slot(steps)),
                Condition::Cell { base, shuffle, steps, within } => {
                    let sites = lanes::within(&slots[usize::from(base)..][..32], within);
                    before(shuffled(slots, shuffle, sites) as u32, slot(steps))
                }
            };
            reached[ways[0]] |= here & holds;
            reached[ways[1]] |= here & !holds;
        }
        places & !reached[DROPPED]
    }
}

/// The places from which so many steps lead to one of these. No track has a place 31.
#[inline(always)]
fn before(places: u32, steps: i32) -> u32 {
    (u64::from(places) << 31 >> (steps.clamp(-31, 31) + 31)) as u32
}
