//! What the core is handed in place of an operating system: files, a clock, threads and a way to be
//! stopped. `clippy.toml` keeps it from reaching for the real ones.

mod files;
mod memory;
mod time;

use std::{
    fmt,
    hash::{BuildHasher, RandomState},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

pub use files::Files;
pub use memory::MemoryFiles;
pub use time::{Deadline, Stopwatch};

/// Runs some work on up to so many threads at once, and on at least one, and waits for them all.
type Spawn = fn(usize, &(dyn Fn() + Sync));

/// The files, the clock and the threads that Gabata may use. Clones share one stop flag.
///
/// [`Host::system`] has the computer's own. Where there are none, as in a browser, begin with
/// [`Host::new`] and add what there is.
#[derive(Clone)]
pub struct Host {
    files: Arc<dyn Files>,
    clock: Option<fn() -> Duration>,
    cores: usize,
    spawn: Spawn,
    stop: Arc<AtomicBool>,
}

impl Host {
    /// A host with these files, one thread and no clock. Without a clock the computer player turns
    /// a time into an amount of work, and the solver has no limit on time.
    pub fn new(files: impl Files + 'static) -> Host {
        let (files, stop) = (Arc::new(files), Arc::default());
        Host { files, clock: None, cores: 1, spawn: |_, work| work(), stop }
    }

    /// Adds a clock, which gives the time since any fixed moment.
    pub fn with_clock(self, clock: fn() -> Duration) -> Host {
        Host { clock: Some(clock), ..self }
    }

    /// Adds threads. `spawn(count, work)` must run `work` on at least one thread and at most
    /// `count` at once, and wait for them all. `cores` is the count unless another is asked for.
    pub fn with_threads(self, cores: usize, spawn: fn(usize, &(dyn Fn() + Sync))) -> Host {
        Host { cores, spawn, ..self }
    }

    /// While this is set, a simulation, the computer player and the solver stop as soon as they can.
    pub fn stop_flag(&self) -> &AtomicBool {
        &self.stop
    }

    pub(crate) fn with_files(&self, files: impl Files + 'static) -> Host {
        Host { files: Arc::new(files), ..self.clone() }
    }

    pub(crate) fn shared_stop_flag(&self) -> Arc<AtomicBool> {
        self.stop.clone()
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// Clears the stop flag, and says whether it was set.
    pub(crate) fn take_stop(&self) -> bool {
        self.stop.swap(false, Ordering::Relaxed)
    }

    pub(crate) fn files(&self) -> &(dyn Files + 'static) {
        &*self.files
    }

    pub(crate) fn stopwatch(&self) -> Stopwatch {
        Stopwatch::start(self.clock)
    }

    pub(crate) fn deadline(&self, time: Duration) -> Deadline {
        Deadline::after(self.stopwatch(), time)
    }

    pub(crate) fn cores(&self) -> usize {
        self.cores
    }

    pub(crate) fn in_parallel(&self, threads: usize, work: &(dyn Fn() + Sync)) {
        (self.spawn)(threads, work)
    }

    /// Works through some items, each on whichever thread is free.
    pub(crate) fn share_out<T>(
        &self,
        threads: usize,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(T) + Sync,
    ) {
        let waiting = Mutex::new(items);
        let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
        self.in_parallel(threads, &|| std::iter::from_fn(next).for_each(&work));
    }

    /// Short enough to type again, and to survive any reader of JSON.
    pub(crate) fn any_seed(&self) -> u64 {
        // In a browser the hasher is not random, and only the clock varies.
        RandomState::new().hash_one(self.clock.map(|now| now())) % 1_000_000_000
    }
}

impl fmt::Debug for Host {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = out.debug_struct("Host");
        fields.field("has_clock", &self.clock.is_some()).field("cores", &self.cores);
        fields.finish_non_exhaustive()
    }
}
