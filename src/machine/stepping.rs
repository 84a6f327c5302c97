//! Playing a program: what is on offer, taking a step, and the result.

use std::sync::Arc;

use super::{
    Cause, Datum, Ending, FIRST_CONSTANT, FUEL, Fault, Instr, Memory, Pause, Position, Program,
    Trace, Waits, cell, labels,
    run::{Part, Stop, fallen, run},
    state::LARGEST_STATE,
};

/// What a game is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// A player is to choose.
    Move,
    /// Dice or lots are to be thrown.
    Throw,
    /// The game has ended.
    Over,
}

impl Phase {
    pub(super) fn at(pause: Option<&Pause>) -> Phase {
        match pause.map(|pause| &pause.waits) {
            Some(Waits::Choice(_)) => Phase::Move,
            Some(Waits::Throw { .. }) => Phase::Throw,
            None => Phase::Over,
        }
    }
}

/// One game in progress. Steps are numbered from 0, in the same order in every program compiled
/// for one game. After a fault the machine holds no game until it is started or loaded again.
#[derive(Clone)]
pub struct Machine {
    pub(super) program: Arc<Program>,
    pub(super) memory: Memory,
    pub(super) stop: Stop,
    pub(super) spare: Vec<i32>,
}

impl Machine {
    /// A machine that holds no game yet.
    pub fn new(program: Arc<Program>) -> Machine {
        let mut memory =
            Memory { lists: program.lists.clone(), fuel_per_step: FUEL, ..Memory::default() };
        memory.slots.0[FIRST_CONSTANT..][..program.constants.len()]
            .copy_from_slice(&program.constants);
        memory.slots.0[program.board.first_table()..][..program.tables.len()]
            .copy_from_slice(&program.tables);
        Machine { program, memory, stop: Stop::Answered(0), spare: Vec::new() }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    pub fn trace(&mut self) -> &mut Trace {
        &mut self.memory.trace
    }

    /// Sets up a new game and runs to its first pause.
    pub fn start(&mut self) -> Result<(), Fault> {
        self.memory.clear(&self.program.board);
        self.go(self.program.entries.start)
    }

    /// Begins the mover's turn in a position, with no history.
    pub fn start_from(&mut self, position: &Position) -> Result<(), Fault> {
        self.memory.clear(&self.program.board);
        self.memory.set_position(&self.program.board, position);
        self.go(self.program.entries.turn[position.mover()].start)
    }

    /// Runs a program that was compiled from one expression, in a position.
    pub fn answer(&mut self, position: &Position, ty: &super::Type) -> Result<Datum, Fault> {
        self.memory.set_position(&self.program.board, position);
        let answer = self.ask(self.program.entries.start)?;
        if self.memory.lists.weight(answer, ty.depth(), LARGEST_STATE) > LARGEST_STATE {
            return Err(self.fault_at(self.program.entries.start, Cause::OutOfMemory));
        }
        Ok(self.memory.lists.decode(answer, ty))
    }

    pub fn pause(&self) -> Option<&Pause> {
        match self.stop {
            Stop::Paused { pause, .. } => Some(&self.program.pauses[pause]),
            _ => None,
        }
    }

    /// Its index among the program's pauses.
    pub fn pause_index(&self) -> Option<usize> {
        if let Stop::Paused { pause, .. } = self.stop { Some(pause) } else { None }
    }

    /// The moves on offer, row after row.
    pub fn rows(&self) -> &[i32] {
        self.memory.offers.words()
    }

    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    pub fn phase(&self) -> Phase {
        Phase::at(self.pause())
    }

    /// Who is to choose or throw; once the game is over, whose turn it was.
    pub fn player(&self) -> usize {
        self.pause().map_or_else(|| self.cells()[cell::MOVER] as usize, |pause| pause.player)
    }

    /// How many moves are legal, or how many ways the throw can fall.
    pub fn count(&self) -> usize {
        if let Stop::Paused { count, .. } = self.stop { count } else { 0 }
    }

    pub(super) fn lots(&self) -> Option<i32> {
        match self.program.code[self.pause()?.address] {
            Instr::Throw { lots, .. } => Some(self.memory.slots[lots]),
            _ => None,
        }
    }

    /// How likely an outcome of the throw is, against the others. Every move weighs 1.
    pub fn weight(&self, step: usize) -> u32 {
        let lists = &self.memory.lists;
        self.lots().map_or(1, |lots| lists.items(lists.items(lots)[step])[0] as u32)
    }

    /// What is typed for a step.
    pub fn label(&self, step: usize) -> String {
        let (program, lists, player) = (&*self.program, &self.memory.lists, self.player());
        match (self.pause().map(|pause| &pause.waits), self.lots()) {
            (Some(Waits::Choice(choice)), _) => labels::of_row(
                program,
                player,
                choice,
                &self.memory.offers.words()[step * choice.width..],
                lists,
            ),
            (Some(Waits::Throw { outcome, .. }), Some(lots)) => {
                let face = if let super::Type::List(face) = outcome { face } else { outcome };
                let faces = lists.items(lists.items(lots)[step])[1..]
                    .iter()
                    .map(|&it| Datum::scalar(it, face));
                labels::one_word(&labels::in_label(program, player, &Datum::List(faces.collect())))
            }
            _ => String::new(),
        }
    }

    /// The label of a move, as a text with gaps and their values.
    pub fn label_parts(&self, step: usize) -> Option<(&super::Template, Vec<Datum>)> {
        let Waits::Choice(choice) = &self.pause()?.waits else { return None };
        let row = &self.memory.offers.words()[step * choice.width..];
        Some(labels::parts_of_row(choice, row, &self.memory.lists))
    }

    /// The labels of all the steps.
    pub fn labels(&self) -> Vec<String> {
        (0..self.count()).map(|step| self.label(step)).collect()
    }

    /// From now on every candidate is a step, even if an earlier one has its label.
    pub fn keep_repeats(&mut self) {
        self.memory.offers.keeps_repeats = true;
    }

    /// Takes a step, which must be below [`Machine::count`], and runs to the next pause.
    #[inline]
    pub fn step(&mut self, step: usize) -> Result<(), Fault> {
        let Stop::Paused { pause, .. } = self.stop else { return Ok(()) };
        let (pause, memory) = (&self.program.pauses[pause], &mut self.memory);
        match (self.program.code[pause.address], &pause.waits) {
            (Instr::Choose { to, .. }, Waits::Choice(choice)) => {
                (memory.offers.row, memory.offers.length) = (step * choice.width, 0);
                memory.slots[to] = memory.offers.column(0);
            }
            (Instr::Throw { to, lots, .. }, _) => {
                match fallen(pause, &mut memory.lists, memory.slots[lots], step) {
                    Ok(value) => memory.slots[to] = value,
                    Err(cause) => return Err(self.fault_at(pause.address, cause)),
                }
            }
            _ => {}
        }
        self.go(pause.address + 1)
    }

    #[inline]
    fn go(&mut self, address: usize) -> Result<(), Fault> {
        (self.memory.fuel, self.stop) = (self.memory.fuel_per_step, Stop::Answered(0));
        run(&self.program, Part::Play, &mut self.memory, address, &mut self.stop)?;
        if self.memory.lists.garbage() > 0 { self.tidy(address) } else { Ok(()) }
    }

    pub(super) fn fault_at(&self, address: usize, cause: Cause) -> Fault {
        Fault { cause, origins: vec![self.program.code_origins[address]], detail: None }
    }

    pub fn cells(&self) -> &[i32] {
        self.memory.cells(&self.program.board)
    }

    pub fn position(&self) -> Position {
        self.memory.position(&self.program.board)
    }

    /// How the game ended, if it has.
    pub fn ending(&self) -> Option<(usize, &Ending)> {
        if let Stop::Ended(id) = self.stop { Some((id, &self.program.endings[id])) } else { None }
    }

    /// A bit for each winner. None is a draw, or a lost solitaire.
    pub fn winners(&self) -> u32 {
        self.cells()[cell::WINNERS] as u32
    }

    /// Forgets the positions met so far, as `forget()` does.
    pub fn forget(&mut self) {
        self.memory.history.forget();
    }

    /// Lowers the work allowed for one step, so that search loses little time on an endless rule.
    pub fn set_fuel(&mut self, fuel: i64) {
        self.memory.fuel_per_step = fuel.min(FUEL);
    }

    /// A player's score as things stand, if the game keeps scores and was not abandoned.
    pub fn score(&mut self, player: usize) -> Result<Option<i32>, Fault> {
        let counts = self.ending().is_none_or(|(_, ending)| ending.has_scores);
        let address = self.program.entries.score.get(player).copied().filter(|_| counts);
        address.map(|address| self.ask(address)).transpose()
    }

    /// How well a player stands, by the game's `evaluation` or else its `score`.
    pub fn evaluation(&mut self, player: usize) -> Result<Option<i32>, Fault> {
        let entries = &self.program.entries;
        let address = entries.evaluation.get(player).or(entries.score.get(player)).copied();
        address.map(|address| self.ask(address)).transpose()
    }

    /// Runs code that answers, and leaves the paused game's registers as they were.
    fn ask(&mut self, address: usize) -> Result<i32, Fault> {
        let live = match self.stop {
            Stop::Paused { pause, .. } => &self.program.pauses[pause].live[..],
            _ => &[],
        };
        let memory = &mut self.memory;
        live.iter().for_each(|&(register, _)| memory.stack.push(memory.slots[register]));
        memory.fuel = memory.fuel_per_step;
        let mut stop = Stop::Answered(0);
        run(&self.program, Part::Questions, memory, address, &mut stop)?;
        for (&(register, _), &value) in live.iter().zip(memory.stack.take(live.len())) {
            memory.slots[register] = value;
        }
        Ok(stop.answer())
    }
}
