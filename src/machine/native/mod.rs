//! Bytecode compiled to the processor's own code, for programs that run for long.
//!
//! A program is interpreted until it has done enough work, and then compiled on a thread of its own
//! while the interpreter goes on. Native code writes every result to the machine's memory as the
//! interpreter would, so it can stop before any instruction and leave the rest of the step to the
//! interpreter. It does so at anything rare, and at every fault.

mod blocks;
mod branches;
mod buffers;
mod calls;
mod cells;
mod choices;
mod code;
mod frame;
mod keys;
mod lists;
mod loops;
mod rows;
mod sample;
mod sieves;
mod sowing;
#[cfg(test)]
pub mod tests;
mod tracks;
mod translator;
mod word;

use std::{
    fmt,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
};

use code::Code;
use frame::Exit;
pub(super) use frame::Frame;
use sample::Sample;

use super::{
    Fault, Memory, Program,
    execute::execute,
    run::{Follower, Part, Stop, interpret, recover},
};

/// The instructions to interpret before compiling: so many, and so many for each in the program.
const WARMING_UP: (usize, usize) = (2_000_000, 200);
/// After so many times as much again, what was left out is compiled too.
const AGAIN: usize = 4;
/// So few instructions, as at the end of each game, are not counted towards that.
const FEW: usize = 4;

/// A program's native code, as far as it has any. A clone begins again without.
#[derive(Default)]
pub struct Native([Compilation; 2]);

#[derive(Default)]
struct Compilation {
    interpreted: AtomicUsize,
    /// What a sample reached. It holds nothing if this part is to be interpreted for good.
    code: OnceLock<Option<Code>>,
    /// The rest too, if play has turned out to need it often.
    whole: OnceLock<Option<Code>>,
}

impl Compilation {
    #[inline(always)]
    fn best(&self) -> Option<&Option<Code>> {
        self.whole.get().filter(|whole| whole.is_some()).or_else(|| self.code.get())
    }
}

impl Clone for Native {
    fn clone(&self) -> Native {
        Native::default()
    }
}

impl fmt::Debug for Native {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Native").finish_non_exhaustive()
    }
}

/// Where the run stops is written rather than returned, which spares a copy at every step.
#[inline(always)]
pub(super) fn run(
    program: &Arc<Program>,
    part: Part,
    memory: &mut Memory,
    address: usize,
    stop: &mut Stop,
) -> Result<(), Fault> {
    match program.native.0[part as usize].best() {
        Some(Some(code)) => {
            let returned = code.run(program, memory, address);
            match frame::paused(returned) {
                Some(paused) => *stop = paused,
                None => *stop = go_on(program, part, code, memory, returned)?,
            }
        }
        Some(None) => *stop = interpret(program, memory, address)?,
        None => *stop = warm_up(program, part, memory, address)?,
    }
    Ok(())
}

/// Lets the interpreter finish each step that native code could not.
#[inline(never)]
fn go_on(
    program: &Arc<Program>,
    part: Part,
    code: &Code,
    memory: &mut Memory,
    returned: u64,
) -> Result<Stop, Fault> {
    let mut exit = frame::exit(returned, memory);
    loop {
        exit = match exit {
            Exit::Stopped(stop) => return Ok(stop),
            Exit::Failed(failure) => Exit::Before(recover(program, memory, failure)?),
            Exit::Before(address) => {
                frame::make_room(memory);
                let mut rest = RestOfStep::default();
                let stop = execute(program, memory, address, &mut rest);
                if rest.done > FEW {
                    count_work(program, part, rest.done);
                }
                match (stop, rest.next_step) {
                    (_, Some(address)) => frame::exit(code.run(program, memory, address), memory),
                    (stop, None) => stop.map_or_else(Exit::Failed, Exit::Stopped),
                }
            }
        }
    }
}

#[derive(Default)]
struct RestOfStep {
    done: usize,
    has_stepped: bool,
    next_step: Option<usize>,
}

impl Follower for RestOfStep {
    #[inline(always)]
    fn goes_on(&mut self, address: usize) -> bool {
        self.done += 1;
        if self.has_stepped {
            self.next_step = Some(address);
        }
        !self.has_stepped
    }

    fn stepped(&mut self) {
        self.has_stepped = true;
    }
}

/// Counts instructions.
impl Follower for usize {
    #[inline(always)]
    fn goes_on(&mut self, _: usize) -> bool {
        *self += 1;
        true
    }
}

#[inline(never)]
fn warm_up(
    program: &Arc<Program>,
    part: Part,
    memory: &mut Memory,
    address: usize,
) -> Result<Stop, Fault> {
    // A program that is listened to, or that only answers one question, would gain nothing.
    if !program.notes.is_empty() || program.entries.turn.is_empty() {
        program.native.0[part as usize].code.get_or_init(|| None);
        return interpret(program, memory, address);
    }
    let mut done = 1_usize;
    let stop = execute(program, memory, address, &mut done);
    count_work(program, part, done);
    stop.or_else(|failure| {
        recover(program, memory, failure).and_then(|address| interpret(program, memory, address))
    })
}

fn count_work(program: &Arc<Program>, part: Part, instructions: usize) {
    let compilation = &program.native.0[part as usize];
    if compilation.whole.get().is_some() {
        return;
    }
    let enough = WARMING_UP.0 + WARMING_UP.1 * program.code.len();
    let enough = if compilation.code.get().is_some() { AGAIN * enough } else { enough };
    if compilation.interpreted.fetch_add(instructions, Ordering::Relaxed) > enough {
        compile_meanwhile(program, part);
    }
}

/// Only one part is compiled at a time, so that many short games in a row take no more than one
/// spare core.
#[expect(clippy::disallowed_types, reason = "a host's threads are waited for, and this one is not")]
fn compile_meanwhile(program: &Arc<Program>, part: Part) {
    static IS_BUSY: AtomicBool = AtomicBool::new(false);
    if IS_BUSY.load(Ordering::Relaxed) || IS_BUSY.swap(true, Ordering::Acquire) {
        return;
    }
    let shared = program.clone();
    let compile = move || {
        let Compilation { interpreted, code, whole } = &shared.native.0[part as usize];
        let is_whole = code.get().is_some();
        let made = || Code::of(&shared, part, &Sample { is_whole, ..Sample::of(&shared, part) });
        if is_whole { whole } else { code }.get_or_init(made);
        interpreted.store(0, Ordering::Relaxed);
        IS_BUSY.store(false, Ordering::Release);
    };
    if std::thread::Builder::new().name("gabata-compiler".into()).spawn(compile).is_err() {
        let Compilation { code, whole, .. } = &program.native.0[part as usize];
        for unmade in [code, whole] {
            unmade.get_or_init(|| None);
        }
        IS_BUSY.store(false, Ordering::Release);
    }
}
