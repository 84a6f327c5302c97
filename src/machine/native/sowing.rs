//! Sowing along constant tracks, with no loop and no branch.
//!
//! A table has a row for each place along a track, lap after lap, which says how often each site has
//! been passed on the way there. What a sowing adds is the difference of two rows.

use cranelift_codegen::ir::InstBuilder;

use super::{buffers::Run, cells::in_pairs, translator::Translator, word::Word};
use crate::machine::{Instr, LARGEST, Slot, Track};

/// A sowing that touches more vectors than this takes a loop.
const MOST_VECTORS: usize = 12;
/// The rows reach at least this many counters.
const MOST_SOWN: usize = 48;
/// The most words of table for one instruction.
const LARGEST_TABLE: usize = 1 << 18;
/// How many instructions back the track of a `Scatter` is looked for.
const LOOKING_BACK: usize = 16;

/// The table for some tracks of one length.
struct Passes {
    base: usize,
    /// The vectors of slots that hold the tracks' counts.
    quads: Vec<usize>,
    /// The most counters that can be sown from any place.
    most: usize,
    /// The rows of one track after another. Each ends with the site that is reached.
    rows: Vec<i32>,
}

impl Passes {
    fn of(base: usize, tracks: &[&[i32]]) -> Option<Passes> {
        let length = tracks.first()?.len();
        let mut quads: Vec<usize> =
            tracks.concat().iter().map(|&site| (base + site as usize) / 4).collect();
        quads.sort_unstable();
        quads.dedup();
        let mut passes = Passes { base, quads, most: MOST_SOWN.max(2 * length), rows: Vec::new() };
        let size = tracks.len() * (length + passes.most) * passes.width();
        if !(1..=MOST_VECTORS).contains(&passes.quads.len()) || size > LARGEST_TABLE {
            return None;
        }
        for track in tracks {
            let mut row = vec![0; passes.width()];
            for &site in track.iter().cycle().take(length + passes.most) {
                row[passes.lane(site)] += 1;
                row[passes.lanes()] = site;
                passes.rows.extend_from_slice(&row);
            }
        }
        Some(passes)
    }

    fn lanes(&self) -> usize {
        4 * self.quads.len()
    }

    fn width(&self) -> usize {
        (self.lanes() + 4).next_power_of_two()
    }

    fn lane(&self, site: i32) -> usize {
        let slot = self.base + site as usize;
        4 * self.quads.partition_point(|&quad| quad < slot / 4) + slot % 4
    }
}

impl<'a> Translator<'a> {
    pub fn sow(&mut self, instr: Instr) -> Option<()> {
        match instr {
            Instr::ScatterTrack { to, base, track, site, count } => {
                self.sow_track(to, base, track, site, Some(count))
            }
            Instr::SowTrack { to, base, track, site } => {
                self.sow_track(to, base, track, site, None)
            }
            Instr::Scatter { to, counters, list, site, count } => {
                self.sow_tabled_track(to, self.constant(counters)?, list, site, count)
            }
            _ => None,
        }
    }

    /// Without a count, the site is emptied and its counters are sown.
    fn sow_track(
        &mut self,
        to: Slot,
        base: Slot,
        track: Track,
        site: Slot,
        count: Option<Slot>,
    ) -> Option<()> {
        let sites = self.program.sites_of(track)?;
        let passes = Passes::of(base.into(), &[sites])?;
        let width = (2 * passes.lanes()).next_power_of_two();
        // For each first place: its row, and a mask of the counts that stay.
        let starts =
            sites.iter().zip(passes.rows.chunks(passes.width())).flat_map(|(&site, row)| {
                let lifted = passes.lane(site);
                let stays = (0..passes.lanes()).map(move |lane| -i32::from(lane != lifted));
                row[..passes.lanes()]
                    .iter()
                    .copied()
                    .chain(stays)
                    .chain(std::iter::repeat(0))
                    .take(width)
            });
        let sown = count.map_or_else(|| self.cell(base, site), |count| self.get(count));
        let start = self.cell(track.first, site);
        self.leave_if(sown.outside(passes.most));
        let first = self.row(starts.collect(), width, start);
        self.charge(sown.least(2 * sites.len()));
        self.add_passes(to, passes, first, start + sown, count.is_none());
        Some(())
    }

    /// The table and the index from which a slot was loaded, not long before.
    fn source_of(&self, slot: Slot) -> Option<(&'a [i32], Slot)> {
        let mut before = self.program.code[..self.at].iter().rev().take(LOOKING_BACK);
        let (Instr::Load { base, index, .. } | Instr::LoadIfWithin { base, index, .. }) =
            *before.find(|instr| instr.result() == Some(slot))?
        else {
            return None;
        };
        Some((self.program.table(base.into(), self.program.board.sites.len())?, index))
    }

    /// Where the track and the site to start from are both looked up by a hole, as the ring without it
    /// and the hole before it are, the hole gives the first row. That it does is checked in play.
    fn sow_tabled_track(
        &mut self,
        to: Slot,
        base: i32,
        list: Slot,
        site: Slot,
        count: Slot,
    ) -> Option<()> {
        let (lists, (tracks, hole)) = (&self.program.lists, self.source_of(list)?);
        let starts = if site == hole {
            (0..tracks.len() as i32).collect()
        } else {
            self.source_of(site).filter(|it| it.1 == hole)?.0.to_vec()
        };
        let way = |(hole, (&list, &start)): (usize, (&i32, &i32))| {
            let track = lists.items_if_any(list);
            let place = track.iter().position(|&site| site == start)?;
            let is_sound = lists.search_cost(list) == 0
                && track.iter().all(|&it| (it as usize) < tracks.len());
            is_sound.then_some((hole, track, place))
        };
        let mut ways: Vec<_> = tracks.iter().zip(&starts).enumerate().filter_map(way).collect();
        let length = ways.iter().map(|way| way.1.len()).min()?;
        ways.retain(|way| way.1.len() == length);
        let passes = Passes::of(base as usize, &ways.iter().map(|way| way.1).collect::<Vec<_>>())?;
        // No list is -1.
        let mut expected = vec![[-1; 4]; tracks.len()];
        for (number, &(hole, _, place)) in ways.iter().enumerate() {
            let row = number * (length + passes.most) + place;
            expected[hole] = [tracks[hole], starts[hole], row as i32, 0];
        }
        let (expected, sown) = (self.row(expected.concat(), 4, self.get(hole)), self.get(count));
        let differences = (expected.get(0) ^ self.get(list)) | (expected.get(1) ^ self.get(site));
        self.interpret_if(differences.is_not(0) | sown.outside(passes.most), |it| {
            it.spend_on(sown.least(2 * length));
            let start = expected.get(2);
            let first = it.row(passes.rows.clone(), passes.width(), start);
            it.add_passes(to, passes, first, start + sown, false);
        });
        Some(())
    }

    fn add_passes(&mut self, to: Slot, passes: Passes, first: Run<'a>, end: Word<'a>, lifts: bool) {
        let (lanes, width) = (passes.lanes(), passes.width());
        let last = self.row(passes.rows, width, end);
        let after = |(at, &quad): (usize, &usize)| {
            let held = self.get_four(quad);
            let held = if lifts { held & first.get_four(lanes + 4 * at) } else { held };
            held - first.get_four(4 * at) + last.get_four(4 * at)
        };
        let counts: Vec<Word> = passes.quads.iter().enumerate().map(after).collect();
        if let Some(fullest) = in_pairs(counts.clone(), Word::most) {
            let too_many = fullest.more(LARGEST);
            self.leave_if(self.make.emit(|it| it.ins().vany_true(too_many.value)));
        }
        passes.quads.iter().zip(counts).for_each(|(&quad, counts)| self.set_four(quad, counts));
        self.set(to, last.get(lanes));
    }
}
