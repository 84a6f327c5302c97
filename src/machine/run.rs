//! Running a program until it stops, and making a fault of what goes wrong.

#[cfg(feature = "native")]
pub(super) use super::native::run;
use super::{
    Cause, Detail, Fault, Instr, Lists, Memory, Pause, Program, Waits, execute::execute, labels,
};

/// Why a run stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    /// At a pause, with this many moves or outcomes.
    Paused {
        pause: usize,
        count: usize,
    },
    Ended(usize),
    Answered(i32),
}

impl Stop {
    pub fn answer(self) -> i32 {
        if let Stop::Answered(answer) = self { answer } else { 0 }
    }
}

/// The parts of a program that become native code apart, since a job may need only one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Play,
    /// Scores and evaluations.
    Questions,
}

/// A fault's cause, and the address of the instruction that met it.
pub(super) type Failure = (Cause, usize);

/// Follows the interpreter as it runs, and can break the run off.
pub(super) trait Follower {
    /// Asked between instructions, with the address of the next. A run that is broken off ends as if
    /// it had answered 0.
    fn goes_on(&mut self, _address: usize) -> bool {
        true
    }

    /// Told when a playout has taken a step.
    fn stepped(&mut self) {}
}

/// Nobody follows.
impl Follower for () {}

#[cfg(not(feature = "native"))]
#[inline(always)]
pub(super) fn run(
    program: &Program,
    _: Part,
    memory: &mut Memory,
    address: usize,
    stop: &mut Stop,
) -> Result<(), Fault> {
    interpret(program, memory, address).map(|stopped| *stop = stopped)
}

/// Interprets code that answers without pausing, on whatever fuel the memory has left.
pub fn run_alone(program: &Program, memory: &mut Memory, address: usize) -> Result<i32, Fault> {
    interpret(program, memory, address).map(Stop::answer)
}

#[inline]
pub(super) fn interpret(
    program: &Program,
    memory: &mut Memory,
    mut address: usize,
) -> Result<Stop, Fault> {
    loop {
        match execute(program, memory, address, &mut ()) {
            Ok(stop) => return Ok(stop),
            Err(failure) => address = recover(program, memory, failure)?,
        }
    }
}

/// Goes on after a fault inside an `Attempt`, and reports any other.
#[cold]
pub(super) fn recover(
    program: &Program,
    memory: &mut Memory,
    (cause, at): Failure,
) -> Result<usize, Fault> {
    let is_simple = memory.calls.is_empty() && memory.supposed.is_empty();
    let attempt = memory.attempt.take().filter(|_| is_simple && cause != Cause::Endless);
    let Some((address, stack)) = attempt else {
        let addresses = [at].into_iter().chain(memory.calls.iter().rev().map(|&it| it as usize));
        let origins = addresses.map(|address| program.code_origins[address]).collect();
        let detail = detail(program, memory, (cause, at));
        memory.settle();
        return Err(Fault { cause, origins, detail });
    };
    memory.stack.truncate(stack);
    Ok(address)
}

/// An instruction that fails leaves its operands as they were.
fn detail(program: &Program, memory: &Memory, (cause, at): Failure) -> Option<Detail> {
    let Memory { slots, lists, offers, .. } = memory;
    let missing = |list: i32, places: &[i32]| {
        let place = *places.iter().find(|&&place| lists.item(list, place).is_err())?;
        Some(Detail::MissingItem { place, length: lists.length(list) })
    };
    match (cause, program.code[at]) {
        (Cause::NoSuchItem, Instr::Item { list, place, .. }) => {
            missing(slots[list], &[slots[place]])
        }
        (Cause::NoSuchItem, Instr::List { a, b, .. }) => missing(slots[a], lists.items(slots[b])),
        (Cause::SameLabel, Instr::Choose { pause, .. }) => {
            let Pause { waits, player, .. } = &program.pauses[usize::from(pause)];
            let Waits::Choice(choice) = waits else { return None };
            labels::shared(program, *player, choice, offers.words(), lists).map(Detail::SharedLabel)
        }
        _ => None,
    }
}

/// The value of an outcome of lots.
#[inline(always)]
pub(super) fn fallen(
    pause: &Pause,
    lists: &mut Lists,
    lots: i32,
    index: usize,
) -> Result<i32, Cause> {
    match &pause.waits {
        Waits::Throw { values, .. } if !values.is_empty() => Ok(values[index]),
        Waits::Throw { outcome: super::Type::List(_), .. } => {
            let mut is_face = false;
            lists.filter(lists.items(lots)[index], |_| std::mem::replace(&mut is_face, true))
        }
        _ => Ok(lists.word(lists.items(lots)[index] + 3)),
    }
}
