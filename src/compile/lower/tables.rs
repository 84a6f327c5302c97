//! Tables by site, in the slots that the position leaves free, where reading one is a plain load.

use std::collections::HashMap;

use super::{Lowerer, Mode, Value};
use crate::{
    compile::optimise::Constants,
    machine::{Instr, SLOTS, Slot, Track},
};

/// The first slot of each table, by its contents.
pub type Placed = HashMap<Vec<i32>, Slot>;

impl Lowerer<'_> {
    fn has_tables(&self) -> bool {
        self.mode == Mode::Optimised && !self.context.is_constant && self.is_live()
    }

    pub(super) fn table(&mut self, entries: Vec<i32>) -> Option<Slot> {
        self.work += entries.len() / 16;
        let first = self.program.board.first_table() + self.program.tables.len();
        if !self.tables.contains_key(&entries) && first + entries.len() < SLOTS {
            self.program.tables.extend(&entries);
            self.tables.insert(entries.clone(), first as Slot);
        }
        self.tables.get(&entries).copied()
    }

    /// Symbol `index`, from 0, of a constant list.
    pub(super) fn entry(&mut self, table: i32, index: &Value, depth: u8) -> Value {
        let placed = self.has_tables().then(|| self.table(self.memory.lists.items(table).to_vec()));
        let index = self.slot(index);
        self.compute(depth, |to| match placed.flatten() {
            Some(base) => Instr::Load { to, base, index },
            None => Instr::Lookup { to, index, table: table as u32 },
        })
    }

    /// The place of a site in a constant list of sites, from 1, or 0.
    pub(super) fn tabled_place(&mut self, list: &Value, site: &Value) -> Option<Value> {
        let (&Value::Constant(list), &Value::Register(index), true) =
            (list, site, self.has_tables())
        else {
            return None;
        };
        let mut places = vec![0; self.program.board.sites.len()];
        for (at, &site) in self.memory.lists.items(list).iter().enumerate().rev() {
            places[site as usize] = at as i32 + 1;
        }
        let base = self.table(places)?;
        Some(self.compute(0, |to| Instr::Load { to, base, index }))
    }

    /// For a loop over a list that `holding` has just made: the track, and a register with its bits.
    pub(super) fn occupied_bits(&mut self, made: &Value) -> Option<(Track, Slot)> {
        let &(Instr::Holding { to, counters, list }, _) = self.unit.code.last()? else {
            return None;
        };
        let (base, list) = (self.constant_in(counters)? as Slot, self.constant_in(list)?);
        let track = self.track(&Value::Constant(list)).filter(|_| *made == Value::Register(to))?;
        let (shuffle, to) = (self.shuffle(track)?, self.register(0));
        self.emit(Instr::Occupied { to, base, shuffle });
        Some((track, to))
    }

    /// A list of sites as a track, if it is constant and has none twice.
    pub(super) fn track(&mut self, list: &Value) -> Option<Track> {
        let &Value::Constant(sites) = list else { return None };
        if !self.has_tables() || !self.is_distinct(list) {
            return None;
        }
        let (table, width) =
            Track::table(self.memory.lists.items(sites), self.program.board.sites.len());
        let length = (table.len() - width) as u16;
        Some(Track { first: self.table(table)?, width: width as u16, length })
    }
}
