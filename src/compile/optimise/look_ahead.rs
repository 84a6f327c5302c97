//! A look-ahead that changes only a few cells, as a step through the dice does, keeps those and not
//! the whole position. This pass sees the finished program, since it follows calls.

use std::collections::HashSet;

use super::facts::is_cell;
use crate::machine::{Effect, FIRST_REGISTER, Instr, Program, Role, Slot};

/// A smaller position is as quickly copied.
const FEWEST_CELLS: usize = 20;
/// The instructions to go through for the whole program, after which the rest is left as it is.
const BUDGET: usize = 200_000;

pub fn keep_few_cells(program: &mut Program) {
    let mut budget = if program.board.cells < FEWEST_CELLS { 0 } else { BUDGET };
    for at in 0..program.code.len() {
        if program.code[at] != Instr::Suppose {
            continue;
        }
        let Some(body) = Body::of(program, at, &mut budget) else { continue };
        let Some(cells) = body.few_cells() else { continue };
        program.code[at] = Instr::SupposeFew { cells };
        for end in body.ends {
            if let Instr::Restore { keep_lists } = program.code[end] {
                program.code[end] = Instr::RestoreFew { keep_lists };
            }
        }
    }
}

/// What lies between a `Suppose` and its ends.
#[derive(Default)]
struct Body {
    ends: Vec<usize>,
    /// The base and the index of each cell that it changes, but for those that an inner look-ahead
    /// puts back.
    cells: Vec<[Slot; 2]>,
    registers_written: HashSet<Slot>,
}

impl Body {
    /// Nothing if it changes the position in any other way, or a routine does so for it.
    fn of(program: &Program, start: usize, budget: &mut usize) -> Option<Body> {
        use Instr::*;
        let (mut body, mut met) = (Body::default(), HashSet::new());
        let mut waiting = vec![(start + 1, 0_usize, false)];
        while let Some((at, mut depth, is_called)) = waiting.pop() {
            if !met.insert((at, is_called)) {
                continue;
            }
            *budget = budget.checked_sub(1)?;
            let mut instr = program.code[at];
            match (instr, instr.effect()) {
                (_, Effect::Supposes) => depth += 1,
                (_, Effect::Restores) if depth > 0 => depth -= 1,
                (_, Effect::Restores) => {
                    body.ends.push(at);
                    continue;
                }
                _ if depth > 0 => {}
                (Call { routine, .. }, _) => {
                    waiting.push((program.routines[routine as usize].start, 0, true))
                }
                _ if instr.result().is_some_and(is_cell) => return None,
                (_, Effect::Writes(_)) if is_called => return None,
                (_, Effect::Writes(_)) => body.cells.extend(single_cells(instr)?),
                _ => {}
            }
            // A call gives back the caller's registers as they were.
            instr.operands(|&mut slot, role| {
                if role != Role::Read && !is_called {
                    body.registers_written.insert(slot);
                }
            });
            let following = instr.falls_through().then_some(at + 1);
            let next = following.into_iter().chain(instr.target().map(|target| target as usize));
            waiting.extend(next.map(|at| (at, depth, is_called)));
        }
        body.cells.sort_unstable();
        body.cells.dedup();
        Some(body)
    }

    /// Its cells, the last repeated to make four, if each is known before it begins.
    fn few_cells(&self) -> Option<[[Slot; 2]; 4]> {
        let is_known = |&[base, index]: &[Slot; 2]| {
            let is_steady = usize::from(index) >= FIRST_REGISTER && !is_cell(index);
            is_cell(base) && is_steady && !self.registers_written.contains(&index)
        };
        let last = self.cells.len().checked_sub(1).filter(|&last| last < 4)?;
        self.cells.iter().all(is_known).then(|| std::array::from_fn(|at| self.cells[at.min(last)]))
    }
}

fn single_cells(instr: Instr) -> Option<[[Slot; 2]; 2]> {
    use Instr::*;
    match instr {
        MoveCounters { base, from, onto, .. } => Some([[base, from], [base, onto]]),
        Store { base, index, .. }
        | SetCounters { base, index, .. }
        | AddCounters { base, index, .. }
        | TakeCounters { base, index, .. }
        | Lift { base, index, .. } => Some([[base, index]; 2]),
        _ => None,
    }
}
