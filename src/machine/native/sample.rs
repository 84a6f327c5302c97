//! How often each instruction runs and jumps in a few random games. It decides what is compiled and
//! how, and never what the code does.

use std::sync::Arc;

use super::Part;
use crate::machine::{
    FIRST_CONSTANT, Instr, Machine, Memory, Program, execute::execute, run::Follower,
};

/// The instructions to follow: so many, and so many for each in the program.
const LENGTH: (usize, usize) = (200_000, 100);
const MOST_STEPS: usize = 20_000;
const LONGEST_GAME: u64 = 1_000;
const FUEL: i64 = 2_000_000;
/// Questions are asked after one step in so many, and at the end.
const ASKING: usize = 8;

pub struct Sample {
    /// Whether to compile even what it never reached.
    pub is_whole: bool,
    pub runs: Vec<u32>,
    pub jumps: Vec<u32>,
}

impl Sample {
    pub fn of(program: &Arc<Program>, part: Part) -> Sample {
        let (size, board, entries) = (program.code.len(), &*program.board, &program.entries);
        let mut counter = Counter {
            code: &program.code,
            sample: Sample { is_whole: false, runs: vec![0; size], jumps: vec![0; size] },
            left: LENGTH.0 + LENGTH.1 * size,
            last: None,
            next_step: None,
            has_stepped: false,
        };
        let mut memory = Memory { fuel_per_step: FUEL, ..Machine::new(program.clone()).memory };
        let mut next = None;
        for step in 0..MOST_STEPS {
            if next.is_none() {
                memory.clear(board);
                memory.picker.steps_left = LONGEST_GAME;
            }
            let mut is_sound = counter.follow(program, &mut memory, next.unwrap_or(entries.start));
            next = counter.next_step;
            if part == Part::Questions && (next.is_none() || step % ASKING == 0) {
                let registers = memory.slots.0[..FIRST_CONSTANT].to_vec();
                for &question in entries.score.iter().chain(&entries.evaluation) {
                    is_sound = is_sound && counter.follow(program, &mut memory, question);
                }
                memory.slots.0[..FIRST_CONSTANT].copy_from_slice(&registers);
            }
            if !is_sound {
                memory.settle();
                next = None;
            }
            if counter.left == 0 {
                break;
            }
        }
        counter.sample
    }

    pub fn is_compiled(&self, at: usize) -> bool {
        self.runs.get(at).is_some_and(|&runs| runs > 0 || self.is_whole)
    }

    /// How often an instruction goes the way that it goes less often.
    pub fn surprises(&self, at: usize) -> u32 {
        self.jumps[at].min(self.runs[at].saturating_sub(self.jumps[at]))
    }
}

struct Counter<'a> {
    code: &'a [Instr],
    sample: Sample,
    left: usize,
    last: Option<usize>,
    has_stepped: bool,
    /// Where the next step begins, if play goes on.
    next_step: Option<usize>,
}

impl Counter<'_> {
    /// Runs one step or one question, and says whether it met no fault.
    fn follow(&mut self, program: &Program, memory: &mut Memory, address: usize) -> bool {
        (self.last, self.has_stepped, self.next_step, memory.fuel) = (None, false, None, FUEL);
        !self.goes_on(address) || execute(program, memory, address, self).is_ok()
    }
}

impl Follower for Counter<'_> {
    fn goes_on(&mut self, address: usize) -> bool {
        if self.has_stepped || self.left == 0 {
            self.next_step = Some(address);
            return false;
        }
        if let Some(last) = self.last {
            self.sample.jumps[last] += u32::from(address != last + 1);
        }
        // This one does the work of the next as well.
        let last = address + usize::from(matches!(self.code[address], Instr::OfferNextSite { .. }));
        self.sample.runs[address..=last].iter_mut().for_each(|runs| *runs += 1);
        (self.last, self.left) = (Some(last), self.left - 1);
        true
    }

    fn stepped(&mut self) {
        self.has_stepped = true;
    }
}
