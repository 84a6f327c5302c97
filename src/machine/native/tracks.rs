//! Moving along constant tracks, and finding their occupied sites.

use cranelift_codegen::ir::{
    InstBuilder,
    types::{I32, I64},
};
use cranelift_frontend::Variable;

use super::{branches::is_within, cells::in_pairs, translator::Translator, word::Word};
use crate::machine::{Instr, Slot, Track, sieve::Interval};

const LONGEST_LOOP: usize = 200;
const NOT_ZERO: Interval = Interval { low: 1, span: u32::MAX - 1 };

impl<'a> Translator<'a> {
    pub fn move_on_track(&mut self, instr: Instr) -> Option<()> {
        use Instr::*;
        match instr {
            AlongTrack { to, track, site, steps, beyond } => {
                let place = self.place_on(track, site) + self.get(steps);
                let is_beyond = place.outside(i32::from(track.length) - 1);
                self.set(to, is_beyond.pick(self.get(beyond), self.site_at(track, place)));
            }
            AroundTrack { to, track, site, steps } => {
                let place = self.place_on(track, site) + self.get(steps);
                self.set(to, self.site_at(track, place.divided(i32::from(track.length.max(1))).1));
            }
            Occupied { to, base, shuffle } => {
                self.set(to, self.places_within(base, shuffle, NOT_ZERO)?)
            }
            _ => return None,
        }
        Some(())
    }

    fn place_on(&mut self, track: Track, site: Slot) -> Word<'a> {
        let place = self.cell(track.first, site);
        if let Some(end) = self.loop_along(track, site) {
            // The place is known already, so nothing need wait for the table that confirms it.
            let known = self.make.read(self.loop_place(end));
            self.leave_if(place.is_not(known));
            return known;
        }
        self.leave_if(!place.less(i32::from(track.length)));
        place
    }

    /// The end of the loop that has just taken a site from the beginning of this same track.
    fn loop_along(&self, track: Track, site: Slot) -> Option<usize> {
        let code = &self.program.code;
        let is_end = |&at: &usize| {
            code[at].result() == Some(site) && !matches!(code[at], Instr::OfferNextSite { .. })
        };
        let end = (self.at..code.len()).take(LONGEST_LOOP).find(is_end)?;
        let Instr::NextSite { track: looped, then, .. } = code[end] else { return None };
        let since = code.get(then as usize..self.at).filter(|since| since.len() < LONGEST_LOOP)?;
        let is_kept =
            |instr: &Instr| instr.result() != Some(site) && !instr.effect().saves_registers();
        (since.iter().all(is_kept)
            && self.program.sites_of(track)?.starts_with(self.program.sites_of(looped)?))
        .then_some(end)
    }

    /// The place of the site that the loop which ends at an address has come to.
    pub fn loop_place(&mut self, end: usize) -> Variable {
        *self.loop_places.entry(end).or_insert_with(|| self.make.builder().declare_var(I32))
    }

    pub fn site_at(&self, track: Track, place: Word<'a>) -> Word<'a> {
        self.get_at(self.base(track.first) + i32::from(track.width), place)
    }

    /// A bit for each place of a track whose cell holds one of some numbers.
    pub fn places_within(&self, base: Slot, shuffle: Slot, within: Interval) -> Option<Word<'a>> {
        let table = self.program.table(shuffle.into(), 1024)?;
        let bit_of = |site: usize| table[256 * (site / 8) + (1 << (site % 8))];
        let sites: Vec<usize> = (0..32).filter(|&site| bit_of(site) != 0).collect();
        let slot = |site: usize| usize::from(base) + site;
        if sites.len() <= 6 {
            let bit = |&site: &usize| {
                is_within(self.get(slot(site) as Slot), within).to(I32)
                    << bit_of(site).trailing_zeros()
            };
            return in_pairs(sites.iter().map(bit).collect(), |a, b| a | b);
        }
        let (first, last) = (slot(*sites.first()?) / 4, slot(*sites.last()?) / 4);
        let narrowed =
            |a: Word<'a>, b: Word<'a>| self.make.emit(|it| it.ins().snarrow(a.value, b.value));
        let bytes = |[a, b, c, d]: [Word<'a>; 4]| narrowed(narrowed(a, b), narrowed(c, d));
        let sixteen = |quad: usize| {
            let words = [0, 1, 2, 3].map(|more| self.get_four(last.min(quad + more)));
            let failed = if within == NOT_ZERO {
                // A number that is cut down to a byte is zero only if it was.
                let bytes = bytes(words);
                bytes.is(self.make.emit(|it| it.ins().bxor(bytes.value, bytes.value)))
            } else {
                bytes(words.map(|it| !is_within(it, within)))
            };
            self.make.emit(|it| it.ins().vhigh_bits(I32, failed.value)).to(I64)
                << (4 * (quad - first))
        };
        let failed = in_pairs((first..=last).step_by(4).map(sixteen).collect(), |a, b| a | b)?;
        // A bit for each site, from bit 0 on.
        let held = match (4 * first).checked_sub(base.into()) {
            Some(gap) => failed << gap,
            None => failed >> (usize::from(base) - 4 * first),
        };
        let held = held.to(I32) ^ -1;
        let rise = |site: usize| bit_of(site).trailing_zeros() as i32 - site as i32;
        let mut rises: Vec<i32> = sites.iter().map(|&site| rise(site)).collect();
        rises.sort_unstable();
        rises.dedup();
        let parts = if rises.len() <= 3 {
            let part = |by: i32| {
                let mask: u32 = sites.iter().filter(|&&it| rise(it) == by).map(|it| 1 << it).sum();
                if by < 0 { (held & mask) >> -by } else { (held & mask) << by }
            };
            rises.into_iter().map(part).collect()
        } else {
            let part = |eight: usize| {
                self.get_at(self.base(shuffle) + 256 * eight, (held >> (8 * eight)) & 255)
            };
            (0..4).filter(|&eight| sites.iter().any(|site| site / 8 == eight)).map(part).collect()
        };
        in_pairs(parts, |a, b| a | b)
    }
}
