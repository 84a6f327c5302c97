//! Tests of "at least so much?", from small ones to those that take every core for an hour.
//!
//! A test goes in rounds, each of which starts again from the top and is soon back where the last
//! broke off. Between rounds the table grows, and then the guide practises.

use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
};

use super::{
    Halt, Key, Watch, banks::Banks, endings::Endings, guide::Guide, line::Search, table::Table,
};
use crate::machine::{Machine, SavedState};

/// The first round ends after so many positions, and each later one after so many times as many.
const ROUNDS: (u64, u64) = (LARGE / 64, 4);
/// After so many positions a game is worth a guide, a table of endings and more threads. The unit
/// tests get there soon, with games that brute force can check.
const LARGE: u64 = if cfg!(test) { 1 << 6 } else { 1 << 18 };
/// Before a round the guide tries so many steps, times the square root of the positions to come.
const PRACTICE: u64 = 1_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Outcome,
    Margin,
}

/// What all the threads of a round work from.
pub struct Shared {
    pub goal: Goal,
    /// Whether positions with different histories are told apart.
    pub minds_history: bool,
    pub banks: Option<Banks>,
    pub is_large: bool,
    pub table: Table,
    pub endings: Option<Endings>,
    /// Whether a lead is by the score, as a guide needs, rather than by the evaluation.
    pub leads_by_score: bool,
    /// Bits of the keys of the moves at hard positions that some thread is searching.
    busy: Vec<AtomicU32>,
}

impl Shared {
    fn mark(&self, key: Key) -> &AtomicU32 {
        &self.busy[key.0[2] as usize % self.busy.len()]
    }

    pub fn is_busy(&self, key: Key) -> bool {
        self.mark(key).load(Relaxed) == key.0[0]
    }

    pub fn set_busy(&self, key: Key, is_busy: bool) {
        self.mark(key).store(if is_busy { key.0[0] } else { 0 }, Relaxed);
    }
}

pub struct Prover<'a, 'b> {
    pub machine: Machine,
    pub watch: &'a mut Watch<'b>,
    pub shared: Shared,
    /// It gives up when the watch has counted so many positions.
    pub patience: u64,
    pub has_met_history: bool,
    /// Whether every ending met so far was won by the player with the higher score.
    pub margin_decides: bool,
    root: SavedState,
    guide: Option<Guide>,
    /// The count of positions at which this round ends.
    limit: u64,
}

impl<'a, 'b> Prover<'a, 'b> {
    pub fn new(mut machine: Machine, banks: Option<Banks>, watch: &'a mut Watch<'b>) -> Self {
        // The rest is for the endings, and for the line being searched, which can be very long.
        let mut table = Table::new(watch.allowance.memory / 4 * 3);
        table.make_room(2 * ROUNDS.0, watch, 1);
        let busy = (0..1 << 12).map(|_| AtomicU32::new(0)).collect();
        let (goal, minds_history) = (Goal::Outcome, watch.allowance.exact);
        Prover {
            shared: Shared {
                goal,
                minds_history,
                banks,
                is_large: false,
                table,
                endings: None,
                leads_by_score: false,
                busy,
            },
            patience: u64::MAX,
            has_met_history: false,
            margin_decides: true,
            root: machine.state(),
            guide: None,
            limit: ROUNDS.0,
            machine,
            watch,
        }
    }

    /// Tests the machine's position. An answer of at least `target` is a lower bound on the value,
    /// and any other an upper bound.
    pub fn test(&mut self, target: i64) -> Result<i64, Halt> {
        loop {
            let (done, threads) = (self.watch.progress.positions, self.threads());
            let share = self.limit.saturating_sub(done) / threads as u64;
            match self.on_threads(threads, |search| search.test(target, share)) {
                Err(Halt::Overdue) => self.prepare_round(target)?,
                found => return found,
            }
        }
    }

    /// The step that last settled a test of the machine's position.
    pub fn favourite(&mut self) -> Result<Option<usize>, Halt> {
        self.on_threads(1, |search| Ok(search.favourite()))
    }

    fn threads(&self) -> usize {
        if self.shared.is_large { self.watch.threads() } else { 1 }
    }

    fn prepare_round(&mut self, target: i64) -> Result<(), Halt> {
        self.limit = self.limit.saturating_mul(ROUNDS.1);
        self.shared.is_large = self.limit > LARGE;
        // Where memory is worth saving, the entries that took least work can go.
        self.shared.table.make_room(
            (2 * self.limit).min(16 * LARGE).max(self.limit / 5 * 3),
            self.watch,
            self.threads(),
        );
        if !self.shared.is_large || self.shared.goal != Goal::Margin {
            return Ok(());
        }
        let new = || Endings::new(&self.machine, self.shared.banks.as_ref()?);
        self.shared.endings = self.shared.endings.take().or_else(new);
        let room = (self.limit / 8).min(self.watch.allowance.memory as u64 / 8);
        self.shared.endings.iter_mut().for_each(|endings| endings.make_room(room));
        let new = || Guide::new(&self.machine.program().board, self.shared.banks.as_ref());
        let Some(guide) = self.guide.clone().or_else(new) else { return Ok(()) };
        self.shared.leads_by_score = true;
        self.practise(guide, target)
    }

    /// One thread teaches a copy of the guide, while any others go on with the test.
    fn practise(&mut self, guide: Guide, target: i64) -> Result<(), Halt> {
        let (root, steps) = (self.root.clone(), PRACTICE * self.limit.isqrt());
        let (pupil, is_taught) = (Mutex::new(guide), AtomicBool::new(false));
        let practised = self.on_threads(self.threads(), |search| {
            if is_taught.swap(true, Relaxed) {
                // What it finds stays in the table, and the practice goes on.
                return search.test(target, u64::MAX).and(Err(Halt::Overtaken));
            }
            search.practise(&mut pupil.lock().unwrap_or_else(PoisonError::into_inner), &root, steps)
        });
        self.guide = pupil.into_inner().ok();
        practised
    }

    /// Gives what the first thread to finish gives, and stops the others.
    fn on_threads<T: Send>(
        &mut self,
        threads: usize,
        work: impl Fn(&mut Search) -> Result<T, Halt> + Sync,
    ) -> Result<T, Halt> {
        let (host, table, patience) = (
            self.watch.host(),
            self.shared.table.bytes() + self.shared.endings.as_ref().map_or(0, Endings::bytes),
            self.patience,
        );
        let guide = self.guide.as_ref().filter(|_| self.shared.goal == Goal::Margin);
        let (is_over, watch) = (AtomicBool::new(false), Mutex::new(&mut *self.watch));
        let report = |positions: u64, bytes: usize| {
            let mut watch = watch.lock().unwrap_or_else(PoisonError::into_inner);
            watch.count(positions, table + threads * bytes)?;
            watch.glance()?;
            match () {
                () if watch.progress.positions > patience => Err(Halt::Time),
                () if is_over.load(Relaxed) => Err(Halt::Overtaken),
                () => Ok(()),
            }
        };
        let found = Mutex::new((None, &mut self.has_met_history, &mut self.margin_decides));
        host.in_parallel(threads, &|| {
            let mut search = Search::new(self.machine.clone(), &self.shared, guide, &report);
            let result = work(&mut search);
            // This is for the count alone: an answer stands even if it came at the last moment.
            search.glance().ok();
            let mut found = found.lock().unwrap_or_else(PoisonError::into_inner);
            *found.1 |= search.has_met_history;
            *found.2 &= search.margin_decides;
            if !matches!(result, Err(Halt::Overtaken)) {
                found.0.get_or_insert(result);
                is_over.store(true, Relaxed);
            }
        });
        let found = found.into_inner().unwrap_or_else(PoisonError::into_inner);
        found.0.unwrap_or(Err(Halt::Interrupted))
    }
}
