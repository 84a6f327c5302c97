//! Keeping the solver to its time and memory, and saying how far it has come.

use std::time::Duration;

use crate::{
    host::{Deadline, Host, Stopwatch},
    machine::Fault,
    syntax::Problem,
};

const MOST_THREADS: usize = 256;
const SHOWN_EVERY: Duration = Duration::from_millis(100);

/// What the solver may use. The default is 2 GB and five minutes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Allowance {
    /// The most memory, in bytes.
    pub memory: usize,
    /// The most time, by the host's clock.
    pub time: Duration,
    /// Whether to follow rules about repetition exactly, however long that takes.
    pub exact: bool,
    /// How many threads a large game may take; without a number, one for each of the host's cores.
    /// With more than one, the line of best play may differ from run to run.
    pub threads: Option<usize>,
}

impl Default for Allowance {
    fn default() -> Allowance {
        Allowance { memory: 1 << 31, time: Duration::from_secs(300), exact: false, threads: None }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub doing: &'static str,
    pub positions: u64,
    pub memory: usize,
    /// What has been proved of the first player's margin: at least and at most.
    pub margin: (Option<i64>, Option<i64>),
}

impl Progress {
    /// What has been proved of the margin, in words that can follow "is".
    pub fn bounds(&self) -> Option<String> {
        match self.margin {
            (Some(least), Some(most)) if least >= most => Some(least.to_string()),
            (Some(least), Some(most)) => Some(format!("from {least} to {most}")),
            (Some(least), None) => Some(format!("at least {least}")),
            (None, most) => most.map(|most| format!("at most {most}")),
        }
    }
}

/// Why a method came to no answer.
pub(super) enum Halt {
    Time,
    Memory,
    Interrupted,
    /// Play can come back to a position, which a search cannot value.
    Circle,
    /// Only within a search: a position has taken so long that its moves are to be ordered again.
    Overdue,
    /// Likewise: the answer is another thread's to give.
    Overtaken,
    Fault(Box<Fault>),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Halt {
        Halt::Fault(Box::new(fault))
    }
}

pub(super) struct Watch<'a> {
    pub allowance: Allowance,
    pub progress: Progress,
    pub deadline: Deadline,
    stopwatch: Stopwatch,
    shown: Duration,
    ticks: u32,
    host: &'a Host,
    show: &'a mut (dyn FnMut(&Progress) + Send),
}

impl<'a> Watch<'a> {
    pub fn new(
        allowance: Allowance,
        host: &'a Host,
        show: &'a mut (dyn FnMut(&Progress) + Send),
    ) -> Self {
        let (stopwatch, shown) = (host.stopwatch(), Duration::ZERO);
        let (progress, deadline) = (Progress::default(), host.deadline(allowance.time));
        Watch { allowance, progress, deadline, stopwatch, shown, ticks: 0, host, show }
    }

    pub fn host(&self) -> &'a Host {
        self.host
    }

    pub fn threads(&self) -> usize {
        self.allowance.threads.unwrap_or(self.host.cores()).clamp(1, MOST_THREADS)
    }

    /// Counts some positions, given the memory that is now in use.
    #[inline]
    pub fn count(&mut self, positions: u64, memory: usize) -> Result<(), Halt> {
        self.progress.positions += positions;
        self.progress.memory = memory;
        if memory > self.allowance.memory { Err(Halt::Memory) } else { Ok(()) }
    }

    /// Counts a little work that meets no new position.
    #[inline]
    pub fn tick(&mut self) -> Result<(), Halt> {
        self.ticks = self.ticks.wrapping_add(1);
        if self.ticks.is_multiple_of(1 << 14) { self.glance() } else { Ok(()) }
    }

    pub fn glance(&mut self) -> Result<(), Halt> {
        let now = self.stopwatch.elapsed();
        if now >= self.shown + SHOWN_EVERY {
            self.shown = now;
            (self.show)(&self.progress);
        }
        match () {
            () if self.host.is_stopped() => Err(Halt::Interrupted),
            () if now >= self.allowance.time => Err(Halt::Time),
            () => Ok(()),
        }
    }

    pub fn explain(&self, halt: &Halt, players: &[String]) -> Problem {
        let (Allowance { memory, time, .. }, positions) = (self.allowance, self.progress.positions);
        let (limit, flag) = match halt {
            Halt::Memory => (format!("{} MB", memory >> 20), "--memory"),
            _ => (format!("{} s", time.as_secs_f64()), "--time"),
        };
        let known = self.progress.bounds().zip(players.first());
        let known = known
            .map_or(String::new(), |(bounds, first)| format!("; {first}'s margin is {bounds}"));
        if let Halt::Interrupted = halt {
            return Problem::unplaced(format!("stopped after {positions} positions{known}"));
        }
        let message = format!(
            "this game is too large to solve in {limit}: gave up after {positions} positions{known}"
        );
        Problem::unplaced(message).help(format!(
            "allow more with `{flag}`, make the game smaller with `--set`, or start nearer the end with `--position`"
        ))
    }
}
