//! What native code and the interpreter tell each other.

use std::mem::offset_of;

use super::cells::MOST_UNROLLED;
use crate::machine::{
    Memory, Program,
    execute::instructions,
    run::{Failure, Follower, Stop},
};

/// The high half of what native code returns is one of these, or else the count at a pause.
pub const BEFORE: u32 = 0;
pub const ANSWERED: u32 = u32::MAX - 1;
/// [`Frame::stopped`] tells how. An instruction that was interpreted says the same with it.
pub const STOPPED: u32 = u32::MAX;

/// How native code came to return.
pub enum Exit {
    Stopped(Stop),
    Failed(Failure),
    /// The interpreter is to go on from this address.
    Before(usize),
}

/// The parts of a [`Memory`] whose layout is not known, brought up to date for native code.
#[derive(Clone, Default)]
pub struct Frame {
    /// The address and the size in words of each [`Buffer`].
    buffers: [[usize; 2]; 7],
    /// The address of the program being run.
    pub(super) program: usize,
    stopped: Option<Result<Stop, Failure>>,
}

#[derive(Clone, Copy)]
pub enum Buffer {
    Lists,
    Offers,
    Ranks,
    Stack,
    Calls,
    Supposed,
    /// Its height counts entries, not words.
    History,
}

impl Buffer {
    /// The offsets in a [`Memory`] of its address and its size.
    pub fn extent(self) -> [usize; 2] {
        let first = offset_of!(Memory, frame.buffers) + self as usize * size_of::<[usize; 2]>();
        [first, first + size_of::<usize>()]
    }

    /// The offset of the count of its words that are in use.
    pub fn height(self) -> usize {
        match self {
            Buffer::Lists => offset_of!(Memory, lists.top),
            Buffer::Offers => offset_of!(Memory, offers.length),
            Buffer::Ranks => offset_of!(Memory, offers.ranks.height),
            Buffer::Stack => offset_of!(Memory, stack.height),
            Buffer::Calls => offset_of!(Memory, calls.height),
            Buffer::Supposed => offset_of!(Memory, supposed.height),
            Buffer::History => offset_of!(Memory, history.length),
        }
    }
}

/// To be done whenever Rust hands a memory to native code, since the buffers may have moved. Each
/// must have a word, and since none shrinks that is seen to only when the code is called.
#[inline(always)]
pub fn refresh(memory: &mut Memory, is_call: bool) {
    memory.frame.buffers = [
        extent(&mut memory.lists.words, is_call),
        extent(&mut memory.offers.words, is_call),
        extent(&mut memory.offers.ranks.words, is_call),
        extent(&mut memory.stack.words, is_call),
        extent(&mut memory.calls.words, is_call),
        extent(&mut memory.supposed.words, is_call),
        extent(&mut memory.history.entries, is_call),
    ];
}

#[inline(always)]
fn extent<T: Default>(buffer: &mut Vec<T>, is_call: bool) -> [usize; 2] {
    if is_call && buffer.is_empty() {
        enlarge(buffer);
    }
    [buffer.as_mut_ptr().expose_provenance(), size_of_val(&buffer[..]) / 4]
}

#[cold]
fn enlarge<T: Default>(buffer: &mut Vec<T>) {
    buffer.push(T::default());
}

/// Native code asks for more room than it uses, so it may be short of some that the interpreter would
/// never add. At a limit there is none to be had, and the interpreter says so if it matters.
pub fn make_room(memory: &mut Memory) {
    memory.lists.room(2 * MOST_UNROLLED).ok();
    memory.offers.room(2 * MOST_UNROLLED).ok();
}

pub fn returned(kind: u32, address: usize) -> u64 {
    u64::from(kind) << 32 | address as u64
}

/// The usual way for native code to return.
#[inline(always)]
pub fn paused(returned: u64) -> Option<Stop> {
    let (count, pause) = ((returned >> 32) as u32, returned as u32 as usize);
    (BEFORE + 1..ANSWERED).contains(&count).then_some(Stop::Paused { pause, count: count as usize })
}

#[inline(always)]
pub fn exit(returned: u64, memory: &mut Memory) -> Exit {
    let value = returned as u32;
    match (returned >> 32) as u32 {
        BEFORE => Exit::Before(value as usize),
        ANSWERED => Exit::Stopped(Stop::Answered(value as i32)),
        STOPPED => {
            let stopped = memory.frame.stopped.take().expect("the interpreter has left word");
            stopped.map_or_else(Exit::Failed, Exit::Stopped)
        }
        count => Exit::Stopped(Stop::Paused { pause: value as usize, count: count as usize }),
    }
}

/// Interprets one instruction for native code. Gives the next address, or [`STOPPED`].
#[inline(always)]
pub fn interpret_one(program: &Program, memory: &mut Memory, address: usize) -> u32 {
    let mut one = OneInstruction { next: STOPPED };
    let stopped = instructions(program, memory, address, &mut one);
    if one.next == STOPPED {
        memory.frame.stopped = Some(stopped);
    }
    refresh(memory, false);
    one.next
}

struct OneInstruction {
    next: u32,
}

impl Follower for OneInstruction {
    #[inline(always)]
    fn goes_on(&mut self, address: usize) -> bool {
        self.next = address as u32;
        false
    }
}
