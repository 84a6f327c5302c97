//! One thread's line of play: making moves, and keeping the positions that they lead to.

use std::{collections::HashSet, sync::Arc};

use super::{
    Halt, Key, advance,
    guide::Guide,
    margin, outcome,
    prover::{Goal, Shared},
    table::{Known, UNBOUNDED},
};
use crate::machine::{Machine, Phase, Program, SavedState};

/// A generous guess at the stack that one level takes.
const FRAME: usize = 1024;
/// The watch is looked at once in so many steps.
const GLANCE: u64 = 256;

/// A position one move on.
#[derive(Clone, Copy, Default)]
pub struct Child {
    pub step: usize,
    /// Its place in `states`.
    pub state: usize,
    pub key: Key,
    pub player: usize,
    pub moves: usize,
    /// What has been taken out of the banks to make its key; its other values leave this out.
    pub banked: i64,
    /// The most that the margin can still change by.
    pub reach: i64,
    pub lead: i64,
    /// Whether the table has anything on it.
    pub is_known: bool,
    /// As [`Child::guessed`], while its parent's moves are being tried.
    pub guess: f32,
    pub promise: f32,
}

impl Child {
    /// The lead that is expected at the end, given the position's cells.
    #[inline]
    pub fn guessed(&self, guide: Option<&Guide>, cells: &[i32]) -> f32 {
        self.lead as f32
            + self.sign() as f32 * guide.map_or(0.0, |guide| guide.guess(self.player, cells))
    }

    /// Turns a value for the first player into one for the player to move, and back.
    #[inline]
    pub fn sign(&self) -> i64 {
        if self.player == 0 { 1 } else { -1 }
    }
}

/// What a move leads to.
pub enum Next {
    /// The first player's payoff is known.
    Settled(i64),
    Open(Child),
}

/// Is told of new positions, and of the bytes that the line takes. It says whether to go on.
type Report<'a> = &'a (dyn Fn(u64, usize) -> Result<(), Halt> + Sync);

/// One thread's part in a round.
pub struct Search<'a> {
    pub machine: Machine,
    pub shared: &'a Shared,
    pub guide: Option<&'a Guide>,
    pub has_met_history: bool,
    /// Whether every ending met so far was won by the player with the higher score.
    pub margin_decides: bool,
    pub children: Vec<Child>,
    program: Arc<Program>,
    pub states: Vec<SavedState>,
    /// The bytes in `states` and on the stack, roughly.
    held: usize,
    pub deepest: usize,
    pub deep_line: HashSet<(Key, u64)>,
    report: Report<'a>,
    pub positions: u64,
    reported: u64,
    unreported_steps: u64,
    /// The count of positions at which some position on the line will have turned out to be hard.
    pub due: u64,
}

impl<'a> Search<'a> {
    pub fn new(
        machine: Machine,
        shared: &'a Shared,
        guide: Option<&'a Guide>,
        report: Report<'a>,
    ) -> Self {
        Search {
            program: machine.program().clone(),
            has_met_history: false,
            margin_decides: true,
            children: Vec::new(),
            states: Vec::new(),
            held: 0,
            deepest: 0,
            deep_line: HashSet::new(),
            positions: 0,
            reported: 0,
            unreported_steps: 0,
            due: 0,
            machine,
            shared,
            guide,
            report,
        }
    }

    pub fn payoff(&mut self) -> Result<i64, Halt> {
        if self.shared.goal == Goal::Outcome {
            return Ok(outcome(&self.machine));
        }
        // With banks the winner here means nothing, and that the margin decides has been proved.
        if let Some(banks) = &self.shared.banks {
            return Ok(banks.lead(self.machine.cells()));
        }
        let margin = margin(&mut self.machine)?;
        self.margin_decides &= margin.signum() == outcome(&self.machine);
        Ok(margin)
    }

    /// Counts some steps.
    #[inline]
    pub fn tick(&mut self, steps: u64) -> Result<(), Halt> {
        self.unreported_steps += steps;
        if self.unreported_steps < GLANCE { Ok(()) } else { self.glance() }
    }

    pub fn glance(&mut self) -> Result<(), Halt> {
        let new = self.positions - std::mem::replace(&mut self.reported, self.positions);
        self.unreported_steps = 0;
        (self.report)(new, self.held + self.deepest * FRAME)
    }

    /// How the machine's position stands, without keeping it.
    #[inline(always)]
    pub fn glimpse(&mut self, step: usize) -> Child {
        let (machine, by_score) = (&mut self.machine, self.shared.leads_by_score);
        let (lead, reach) = match &self.shared.banks {
            Some(banks) => (banks.lead(machine.cells()), banks.reach(machine.cells())),
            None => {
                // This only orders the moves, so an evaluation that fails is no reason to stop.
                let ask = if by_score { Machine::score } else { Machine::evaluation };
                let mut standing =
                    |player| ask(machine, player).ok().flatten().map_or(0, i64::from);
                (standing(0) - standing(1), UNBOUNDED)
            }
        };
        let banked = if self.shared.banks.is_some() { lead } else { 0 };
        let (player, moves) = (machine.player(), machine.count());
        Child { step, player, moves, lead, banked, reach, ..Child::default() }
    }

    /// Saves the machine's position in the next free state.
    #[inline(always)]
    pub fn keep(&mut self, child: Child) -> Child {
        let (index, shared) = (self.children.len(), self.shared);
        if index == self.states.len() {
            self.states.push(self.machine.state());
            self.held += 200 + 8 * self.states[index].words().len();
        }
        let state = &mut self.states[index];
        self.machine.save(state);
        state.cap_turns(&self.program);
        shared.banks.iter().for_each(|banks| banks.empty(state.cells_mut(&self.program)));
        self.has_met_history |= state.history_key() != 0;
        let history = if shared.minds_history { state.history_key() ^ 2 } else { 0 };
        let key =
            Key::of(state, (history ^ shared.goal as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        Child { state: index, key, ..child }
    }

    #[inline]
    pub fn cells_of(&self, node: &Child) -> &[i32] {
        self.states[node.state].cells(&self.program)
    }

    #[inline]
    pub fn known(&self, node: &Child) -> Known {
        let known = self.shared.table.get(node.key);
        Known { least: known.least.max(-node.reach), most: known.most.min(node.reach), ..known }
    }

    /// If the game is still open, the machine is left there.
    #[inline(always)]
    pub fn after(&mut self, node: &Child, step: usize) -> Result<Next, Halt> {
        self.play(node, step)?;
        if self.machine.phase() == Phase::Over {
            return self.payoff().map(Next::Settled);
        }
        let child = self.glimpse(step);
        let endings = self.shared.endings.as_ref().filter(|_| self.shared.goal == Goal::Margin);
        if endings.is_some_and(|endings| child.reach <= endings.counters) {
            match self.ending(child, 0)? {
                Some(value) => return Ok(Next::Settled(value)),
                None => self.play(node, step)?,
            }
        }
        Ok(Next::Open(child))
    }

    #[inline]
    pub fn play(&mut self, node: &Child, step: usize) -> Result<(), Halt> {
        self.machine.load(&self.states[node.state]);
        Ok(advance(&mut self.machine, step, |_, _| {})?)
    }
}
