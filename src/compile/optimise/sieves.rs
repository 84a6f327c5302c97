//! Gives a loop over occupied sites a sieve, by following its first tests with the site unknown.
//! The loop itself stays as it is, and makes them again on the sites that are kept.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Constants, Liveness, facts::is_cell, jumps::landings, site_loops::SiteLoop};
use crate::{
    compile::assemble::{Line, Unit},
    machine::{
        FIRST_REGISTER, Instr, SLOTS, Slot, Track,
        sieve::{Condition, DROPPED, Interval, KEPT, Sieve, Test, Way},
    },
};

/// The instructions to follow in one loop, and the cells to add up.
const MOST_FOLLOWED: usize = 64;

pub fn add_sieves(unit: &mut Unit, constants: &mut impl Constants) {
    let landings = landings(unit);
    let loops: Vec<SiteLoop> =
        (0..unit.code.len()).filter_map(|at| SiteLoop::at(&unit.code, &landings, at)).collect();
    if loops.is_empty() {
        return;
    }
    let mut needed = HashMap::new();
    let ends: HashSet<usize> = loops.iter().map(|it| it.lines.end - 1).collect();
    let liveness = Liveness::of(unit);
    liveness.clone().backwards(unit, |at, live| {
        needed.extend(ends.contains(&at).then(|| (at, live.clone())));
        true
    });
    let mut sifts = HashMap::new();
    for one in &loops {
        let end = one.lines.end - 1;
        // The site is written before the next turn reads it.
        let is_carried = |register: Slot| {
            needed[&end].has(register)
                || register != one.site && liveness.at_label(one.top, register)
        };
        let mut maker = SieveMaker {
            code: &unit.code,
            landings: &landings,
            zero: constants.slot(0),
            constants,
            one,
            is_carried: &is_carried,
            longer: None,
            shuffles: HashMap::new(),
            known: HashMap::new(),
            sieve: Sieve::default(),
        };
        if let Some(sieve) = maker.whole() {
            let sift = Instr::Sift { index: one.index, sieve: constants.add_sieve(sieve) };
            sifts.insert(one.lines.start, sift);
        }
    }
    let lines = std::mem::take(&mut unit.code).into_iter().enumerate();
    let with_sift =
        |(at, line): (usize, Line)| [Some(line), sifts.get(&at).map(|&it| (it, line.1))];
    unit.code = lines.flat_map(with_sift).flatten().collect();
}

/// What a slot holds in one turn of the loop.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Value {
    /// The same as this slot, which the loop does not change.
    Steady(Slot),
    /// The site so many steps on from the loop's own.
    Site { steps: Slot },
    /// That site's cell.
    Cell { base: Slot, steps: Slot },
}

type Values = BTreeMap<Slot, Value>;

struct SieveMaker<'a, C> {
    code: &'a [Line],
    landings: &'a [usize],
    constants: &'a mut C,
    zero: Slot,
    one: &'a SiteLoop,
    /// Whether a register's value matters after the turn that writes it.
    is_carried: &'a dyn Fn(Slot) -> bool,
    /// The track that moves go along, which begins as the loop's does.
    longer: Option<Track>,
    shuffles: HashMap<Track, Option<Slot>>,
    known: HashMap<(usize, Values), Way>,
    sieve: Sieve,
}

impl<C: Constants> SieveMaker<'_, C> {
    fn whole(&mut self) -> Option<Sieve> {
        let own = Value::Site { steps: self.zero };
        let values = self.with(&Values::new(), self.one.site, own)?;
        let first = self.follow(self.landings[self.one.top as usize], &values);
        self.sieve.0.truncate(first.checked_sub(1)?);
        (first > DROPPED).then(|| std::mem::take(&mut self.sieve))
    }

    /// The way for the places that come to a line. Whatever is not understood keeps them.
    fn follow(&mut self, at: usize, values: &Values) -> Way {
        if at + 1 == self.one.lines.end {
            return DROPPED;
        }
        let key = (at, values.clone());
        if !self.known.contains_key(&key) && self.known.len() < MOST_FOLLOWED {
            self.known.insert(key.clone(), KEPT);
            let way = self.one.lines.contains(&at).then(|| self.line(at, values)).flatten();
            self.known.insert(key.clone(), way.unwrap_or(KEPT));
        }
        self.known.get(&key).copied().unwrap_or(KEPT)
    }

    fn line(&mut self, at: usize, values: &Values) -> Option<Way> {
        use Instr::*;
        match self.code[at].0 {
            Label(_) => Some(self.follow(at + 1, values)),
            Jump(then) => Some(self.follow(self.landings[then as usize], values)),
            Copy { to, from } => {
                let values = self.with(values, to, self.value(values, from)?)?;
                Some(self.follow(at + 1, &values))
            }
            IfWithin { base, index, low, span, .. } => {
                let condition = self.condition(values, base, index, Interval { low, span })?;
                self.branch(at, condition, values)
            }
            LoadIfWithin { to, base, index, low, span, .. } => {
                let condition = self.condition(values, base, index, Interval { low, span })?;
                let Value::Site { steps } = self.value(values, index)? else { return None };
                self.branch(at, condition, &self.with(values, to, Value::Cell { base, steps })?)
            }
            TotalRun { to, first, count } => {
                self.total(at, to, (0..count).map(|at| first + at).collect(), values)
            }
            Total { to, counters, list } => {
                let (base, list) = (self.constants.value(counters)?, self.constants.value(list)?);
                let sites = self.constants.lists().items(list).iter().take(MOST_FOLLOWED + 1);
                self.total(at, to, sites.map(|site| (base + site) as Slot).collect(), values)
            }
            AlongTrack { to, track, site, steps, beyond } => {
                let [site, Value::Steady(steps), beyond @ Value::Steady(_)] = [
                    self.value(values, site)?,
                    self.value(values, steps)?,
                    self.value(values, beyond)?,
                ] else {
                    return None;
                };
                let fits = site == Value::Site { steps: self.zero }
                    && track.length < 32
                    && self
                        .constants
                        .sites_of(track)
                        .starts_with(self.constants.sites_of(self.one.track));
                if !fits || *self.longer.get_or_insert(track) != track {
                    return None;
                }
                let (on, off) =
                    (self.with(values, to, Value::Site { steps })?, self.with(values, to, beyond)?);
                let ways = [self.follow(at + 1, &on), self.follow(at + 1, &off)];
                self.test(Condition::Places { places: (1 << track.length) - 1, steps }, ways)
            }
            _ => None,
        }
    }

    fn value(&self, values: &Values, slot: Slot) -> Option<Value> {
        let is_steady = usize::from(slot) >= FIRST_REGISTER && !self.one.written.contains(&slot);
        values.get(&slot).copied().or(is_steady.then_some(Value::Steady(slot)))
    }

    fn with(&self, values: &Values, register: Slot, value: Value) -> Option<Values> {
        let all = values.clone().into_iter().chain([(register, value)]);
        self.is_scratch(register).then(|| all.collect())
    }

    fn is_scratch(&self, register: Slot) -> bool {
        usize::from(register) >= FIRST_REGISTER && !(self.is_carried)(register)
    }

    /// What an `IfWithin` asks.
    fn condition(
        &mut self,
        values: &Values,
        base: Slot,
        index: Slot,
        within: Interval,
    ) -> Option<Condition> {
        let tested = match self.value(values, index)? {
            _ if index == self.zero => self.value(values, base)?,
            Value::Steady(index) if is_cell(base) => {
                return Some(Condition::Slot { base, index, within });
            }
            Value::Site { steps } if is_cell(base) => Value::Cell { base, steps },
            _ => return None,
        };
        let (base, steps) = match tested {
            Value::Steady(base) => return Some(Condition::Slot { base, index: self.zero, within }),
            Value::Site { steps } => (None, steps),
            Value::Cell { base, steps } => (Some(base), steps),
        };
        let track = self.longer.unwrap_or(self.one.track);
        let entry =
            |&site: &i32| base.map_or(Some(site), |base| self.constants.in_table(base, site));
        match self.constants.sites_of(track).iter().map(entry).collect::<Option<Vec<i32>>>() {
            Some(entries) => {
                let places =
                    (0..).zip(entries).map(|(at, it)| u32::from(within.has(it)) << at).sum();
                Some(Condition::Places { places, steps })
            }
            None => {
                let base = base.filter(|&base| usize::from(base) + 32 <= SLOTS)?;
                let shuffle =
                    (*self.shuffles.entry(track).or_insert_with(|| self.constants.shuffle(track)))?;
                Some(Condition::Cell { base, shuffle, steps, within })
            }
        }
    }

    /// A sum is followed only together with its test.
    fn total(&mut self, at: usize, to: Slot, cells: Vec<Slot>, values: &Values) -> Option<Way> {
        let Instr::IfWithin { base, index, low, span, .. } = self.code[at + 1].0 else {
            return None;
        };
        if (base, index) != (to, self.zero) || !self.is_scratch(to) || cells.len() > MOST_FOLLOWED {
            return None;
        }
        let mut values = values.clone();
        values.remove(&to);
        self.branch(at + 1, Condition::Total { cells, within: Interval { low, span } }, &values)
    }

    fn branch(&mut self, at: usize, condition: Condition, values: &Values) -> Option<Way> {
        let lines = [self.landings[self.code[at].0.target()? as usize], at + 1];
        let is_sure = match condition {
            Condition::Slot { base, index, within } if index == self.zero => {
                self.constants.value(base).map(|value| within.has(value))
            }
            Condition::Places { places, .. } => {
                let length = self.longer.unwrap_or(self.one.track).length;
                (places == 0 || places == (1 << length) - 1).then_some(places != 0)
            }
            _ => None,
        };
        if let Some(holds) = is_sure {
            return Some(self.follow(lines[usize::from(!holds)], values));
        }
        let ways = lines.map(|line| self.follow(line, values));
        self.test(condition, ways)
    }

    fn test(&mut self, condition: Condition, ways: [Way; 2]) -> Option<Way> {
        // A sum has a third way, by overflowing.
        if ways[0] == ways[1] && (ways[0] == KEPT || !matches!(condition, Condition::Total { .. }))
        {
            return Some(ways[0]);
        }
        let tests = &mut self.sieve.0;
        (tests.len() < Sieve::MOST_TESTS).then(|| {
            tests.push(Test { condition, ways });
            tests.len() + 1
        })
    }
}
