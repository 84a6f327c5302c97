//! The operations on whole lists.

use super::{Cause, FUEL, Lists, lists::LONGEST, lots::dice};

/// Those with a depth compare items that have that many levels of list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ListOp {
    Join,
    Range,
    Reversed,
    Sorted,
    /// The items at a list of places.
    Pick,
    Distinct(u8),
    /// Leaves out the first item equal to a value.
    Without(u8),
    /// The place of a value from 1, or 0.
    Find(u8),
    Equal(u8),
    /// The numbers of the bits that are set.
    Bits,
    /// Lots with each item equally likely.
    Even(u8),
    /// Lots from a list of outcomes and a list of weights.
    Weighted(u8),
    /// Lots for a number of dice with the given faces, read highest first.
    Dice,
}

impl Lists {
    /// `without` and `distinct` of a few plain values, as the dice are in a look-ahead.
    #[inline(always)]
    pub(super) fn apply_to_few(&mut self, op: ListOp, list: i32, value: i32) -> Option<i32> {
        if !matches!(op, ListOp::Without(0) | ListOp::Distinct(0)) {
            return None;
        }
        let items = Some(self.items(list)).filter(|items| items.len() <= 4)?;
        let (mut kept, mut length) = ([0; 4], 0);
        for (at, &item) in items.iter().enumerate() {
            let is_dropped = match op {
                ListOp::Without(_) => item == value && length == at,
                _ => items.iter().take(at).any(|&earlier| earlier == item),
            };
            kept[length % 4] = item;
            length += usize::from(!is_dropped);
        }
        self.make_short(kept, length).ok()
    }

    /// Does an operation, and takes its cost from `fuel` first.
    pub fn apply(&mut self, op: ListOp, a: i32, b: i32, fuel: &mut i64) -> Result<i32, Cause> {
        let mut spend = |cost: i64| {
            *fuel -= cost;
            if *fuel < 0 { Err(Cause::Endless) } else { Ok(()) }
        };
        // Where their items begin, for the operations in which they are lists.
        let (first, second) = ((a as usize).wrapping_add(2), (b as usize).wrapping_add(2));
        match op {
            ListOp::Range => {
                let length = (i64::from(b) - i64::from(a) + 1).clamp(0, LONGEST as i64 + 1);
                spend(length)?;
                self.build(length as usize, |at, _| a + at as i32)
            }
            ListOp::Bits => {
                let all = self.build(31, |at, _| at as i32)?;
                self.filter(all, |bit| a >> bit & 1 == 1)
            }
            ListOp::Join => {
                let (split, more) = (self.items(a).len(), self.items(b).len());
                spend((split + more) as i64)?;
                self.build(split + more, |at, old| {
                    old[if at < split { first + at } else { second + at - split }]
                })
            }
            ListOp::Pick => {
                spend(self.length(b).into())?;
                self.items(b).iter().try_for_each(|&place| self.item(a, place).map(drop))?;
                self.build(self.items(b).len(), |at, old| {
                    old[first + old[second + at] as usize - 1]
                })
            }
            ListOp::Reversed | ListOp::Sorted => {
                let length = self.items(a).len();
                spend(8 * length as i64)?;
                let list = self.build(length, |at, old| old[first + length - 1 - at])?;
                if op == ListOp::Sorted {
                    self.items_mut(list).sort_unstable();
                }
                Ok(list)
            }
            ListOp::Equal(depth) => {
                spend(self.weight(a, depth, FUEL))?;
                Ok(self.equal(a, b, depth).into())
            }
            ListOp::Find(depth) | ListOp::Without(depth) => {
                spend(self.weight(a, depth + 1, FUEL))?;
                let found = self.find(self.items(a), b, depth);
                match (op, found) {
                    (ListOp::Find(_), _) => Ok(found.map_or(0, |at| at as i32 + 1)),
                    (_, Some(gap)) => self.build(self.items(a).len() - 1, |at, old| {
                        old[first + at + usize::from(at >= gap)]
                    }),
                    _ => Ok(a),
                }
            }
            ListOp::Distinct(0) if are_small_and_distinct(self.items(a)) => {
                spend(self.length(a).into()).map(|()| a)
            }
            ListOp::Distinct(depth) => {
                spend(self.weight(a, depth + 1, FUEL) * i64::from(self.length(a)) / 2)?;
                self.distinct(a, depth)
            }
            ListOp::Even(depth) | ListOp::Weighted(depth) => {
                spend(100 * self.weight(a, depth + 1, FUEL))?;
                let weight = |at| if op == ListOp::Even(depth) { 1 } else { self.items(b)[at] };
                self.lots(self.outcomes(a, depth, weight))
            }
            ListOp::Dice => self.lots(dice(a, self.items(b), fuel)?),
        }
    }

    #[inline(always)]
    fn find(&self, items: &[i32], value: i32, depth: u8) -> Option<usize> {
        items.iter().position(|&item| item == value || depth > 0 && self.equal(item, value, depth))
    }

    fn distinct(&mut self, list: i32, depth: u8) -> Result<i32, Cause> {
        let is_first = |lists: &Lists, at: usize| {
            lists.find(&lists.items(list)[..at], lists.items(list)[at], depth).is_none()
        };
        let length = self.items(list).len();
        let count = (0..length).filter(|&at| is_first(self, at)).count();
        if count == length {
            return Ok(list);
        }
        let (made, mut kept) = (self.build(count, |_, _| 0)?, 0);
        for at in 0..length {
            if is_first(self, at) {
                self.items_mut(made)[kept] = self.items(list)[at];
                kept += 1;
            }
        }
        Ok(made)
    }
}

/// The usual answer for a track, found in one pass.
pub(super) fn are_small_and_distinct(items: &[i32]) -> bool {
    let bit = |&item: &i32| 1_u128.checked_shl(item as u32).unwrap_or(0);
    items.iter().fold(0, |met, item| met | bit(item)).count_ones() as usize == items.len()
}
