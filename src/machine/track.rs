//! Constant tracks, laid out among the slots so that moving along one takes no search and no branch.

use std::hint::select_unpredictable;

use super::{
    Cause, SLOTS, Slot, bulk,
    lanes::{self, LANES},
};

/// On a board with more sites it is quicker to go from site to site.
const MOST_LANES: usize = 40;
/// The place of a site that is not on the track: further than any count that goes by lanes.
const OFF_TRACK: i32 = 1 << 29;

/// From `first` on lie the place of every site of the board, from 0, and then the track's sites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Track {
    pub first: Slot,
    /// The board's sites, rounded up to whole lanes.
    pub width: u16,
    pub length: u16,
}

impl Track {
    /// The table for a track that has no site twice, and its width.
    pub fn table(track: &[i32], sites: usize) -> (Vec<i32>, usize) {
        let mut table = vec![OFF_TRACK; sites.next_multiple_of(LANES)];
        (0..).zip(track).for_each(|(place, &site)| table[site as usize] = place);
        ([&table[..], track].concat(), table.len())
    }

    /// For a board of at most 32 sites and a track of at most 31: for each eight sites, a table from
    /// their bits to the bits of their places on the track.
    pub fn shuffle(track: &[i32], sites: usize) -> Option<Vec<i32>> {
        let places = |(eight, bits): (i32, i32)| {
            let is_set = |site: i32| site / 8 == eight && bits >> (site % 8) & 1 == 1;
            (0..).zip(track).filter(|&(_, &site)| is_set(site)).map(|(place, _)| 1 << place).sum()
        };
        let entries = (0..4).flat_map(|eight| (0..256).map(move |bits| (eight, bits)));
        (sites <= 32 && track.len() < 32).then(|| entries.map(places).collect())
    }

    #[inline(always)]
    fn place(self, slots: &[i32; SLOTS], site: i32) -> Result<i32, Cause> {
        Some(slots[bulk::at(self.first.into(), site)])
            .filter(|&place| place != OFF_TRACK)
            .ok_or(Cause::NotInList)
    }

    #[inline(always)]
    pub(super) fn site(self, slots: &[i32; SLOTS], place: i32) -> i32 {
        slots[bulk::at(i32::from(self.first) + i32::from(self.width), place)]
    }

    #[inline(always)]
    pub(super) fn along(
        self,
        slots: &[i32; SLOTS],
        site: i32,
        steps: i32,
        beyond: i32,
    ) -> Result<i32, Cause> {
        let place = self.place(slots, site)? + steps;
        Ok(select_unpredictable(
            (place as u32) < self.length.into(),
            self.site(slots, place),
            beyond,
        ))
    }

    #[inline(always)]
    pub(super) fn around(self, slots: &[i32; SLOTS], site: i32, steps: i32) -> Result<i32, Cause> {
        Ok(self.site(slots, bulk::wrapped(self.place(slots, site)? + steps, self.length.into())))
    }

    /// Scatters `count` counters after `site`, which is first emptied if `lifts`.
    #[inline(always)]
    pub(super) fn scatter(
        self,
        slots: &mut [i32; SLOTS],
        base: Slot,
        site: i32,
        count: i32,
        lifts: bool,
    ) -> Result<i32, Cause> {
        let (start, length, width) =
            (self.place(slots, site)?, i32::from(self.length), usize::from(self.width));
        if !(0..=length).contains(&count) || width > MOST_LANES {
            return self.scatter_singly(slots, base, site, count, lifts);
        }
        let (cells, tables) = slots.split_at_mut(self.first.into());
        lanes::scatter(
            &mut cells[usize::from(base)..][..width],
            &tables[..width],
            [start, count, length],
            lifts,
        )?;
        Ok(self.site(
            slots,
            select_unpredictable(start + count >= length, start + count - length, start + count),
        ))
    }

    #[inline(never)]
    fn scatter_singly(
        self,
        slots: &mut [i32; SLOTS],
        base: Slot,
        site: i32,
        count: i32,
        lifts: bool,
    ) -> Result<i32, Cause> {
        let next = self.place(slots, site)? as usize + 1;
        if lifts {
            slots[bulk::at(base.into(), site)] = 0;
        }
        let (cells, tables) = slots.split_at_mut(self.first.into());
        bulk::scatter(
            cells,
            base.into(),
            &tables[self.width.into()..][..self.length.into()],
            next,
            count,
        )
    }
}

/// A bit for each place of a track that holds such counters, by a table from [`Track::shuffle`].
#[inline(always)]
pub(super) fn occupied(slots: &[i32; SLOTS], base: Slot, shuffle: Slot) -> i32 {
    shuffled(slots, shuffle, lanes::occupied(&slots[usize::from(base)..][..32]))
}

/// From a bit for each site to one for each place.
#[inline(always)]
pub(super) fn shuffled(slots: &[i32; SLOTS], shuffle: Slot, sites: u32) -> i32 {
    let [a, b, c, d] = sites.to_le_bytes();
    let shuffle = &slots[usize::from(shuffle)..][..1024];
    let of = |eight: usize, bits: u8| shuffle[256 * eight + usize::from(bits)];
    of(0, a) | of(1, b) | of(2, c) | of(3, d)
}
