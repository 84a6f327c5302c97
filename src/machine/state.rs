//! A moment of play as plain data.

use std::hash::{Hash, Hasher};

use super::{
    Cause, FIRST_CELL, Fault, Machine, Pause, Phase, Program, Waits, cell, history::SavedHistory,
    mix, run::Stop, slot_of,
};

/// Lists are cleared away at a pause once they take up this many words.
const MOST_GARBAGE: usize = 1 << 14;
/// The most words that the lists of one state may come to.
pub(super) const LARGEST_STATE: i64 = 1 << 20;

/// The point reached, the position, the live registers and the moves on offer, with the history that
/// `seen` asks about. Equal moments of one program give equal words.
#[derive(Clone, Debug, Default)]
pub struct SavedState {
    words: Vec<i32>,
    history: SavedHistory,
}

/// The words before the cells: the pause (or, below zero, the ending) and the number of steps.
const HEAD: usize = 2;

impl PartialEq for SavedState {
    fn eq(&self, other: &SavedState) -> bool {
        self.words == other.words && self.history.digest == other.history.digest
    }
}

impl Eq for SavedState {}

impl Hash for SavedState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.words, self.history.digest).hash(hasher);
    }
}

impl SavedState {
    pub fn words(&self) -> &[i32] {
        &self.words
    }

    fn pause<'p>(&self, program: &'p Program) -> Option<&'p Pause> {
        program.pauses.get(usize::try_from(self.words[0]).ok()?)
    }

    pub fn phase(&self, program: &Program) -> Phase {
        Phase::at(self.pause(program))
    }

    /// As [`Machine::player`].
    pub fn player(&self, program: &Program) -> usize {
        self.pause(program).map_or(self.words[HEAD + cell::MOVER] as usize, |pause| pause.player)
    }

    /// As [`Machine::count`].
    pub fn count(&self) -> usize {
        self.words[1] as usize
    }

    /// The position's cells, with 0 for those that hold lists.
    #[inline]
    pub fn cells(&self, program: &Program) -> &[i32] {
        &self.words[HEAD..][..program.board.cells]
    }

    #[inline]
    pub fn cells_mut(&mut self, program: &Program) -> &mut [i32] {
        &mut self.words[HEAD..][..program.board.cells]
    }

    /// Lowers the counts of turns to the highest that any rule can tell apart, so that a position
    /// reached sooner or later is the same state.
    #[inline]
    pub fn cap_turns(&mut self, program: &Program) {
        let cells = &mut self.cells_mut(program)[cell::TURNS..program.board.first_store_cell()];
        for (at, turns) in cells.iter_mut().enumerate() {
            *turns = program.turn_caps[at.min(1)].min(*turns);
        }
    }

    /// A hash of the set of positions that `seen` would know again; 0 if there are none.
    pub fn history_key(&self) -> u64 {
        self.history.digest
    }

    /// A hash of all but the history.
    pub fn key(&self) -> u64 {
        mix(0, &self.words)
    }
}

impl Machine {
    pub fn state(&mut self) -> SavedState {
        let mut state = SavedState::default();
        self.save(&mut state);
        state
    }

    /// Like [`Machine::state`], into a state whose buffer is used again.
    #[inline]
    pub fn save(&mut self, state: &mut SavedState) {
        state.history = self.memory.history.save();
        self.save_words(&mut state.words);
    }

    #[inline]
    fn save_words(&self, words: &mut Vec<i32>) {
        let (memory, board) = (&self.memory, &*self.program.board);
        words.clear();
        words.extend(match self.stop {
            Stop::Paused { pause, count } => [pause as i32, count as i32],
            Stop::Ended(ending) => [-1 - ending as i32, 0],
            Stop::Answered(_) => [i32::MIN, 0],
        });
        words.extend_from_slice(memory.cells(board));
        for &(cell, store) in &board.list_cells {
            let list = std::mem::take(&mut words[HEAD + cell]);
            memory
                .lists
                .flatten(list, board.stores[store].ty.depth(), &mut |word| words.push(word));
        }
        let Some(pause) = self.pause() else { return };
        for &(register, depth) in &pause.live {
            memory.lists.flatten(memory.slots[register], depth, &mut |word| words.push(word));
        }
        match &pause.waits {
            Waits::Choice(choice) if choice.has_lists => {
                for row in memory.offers.words().chunks(choice.width) {
                    for (&value, &depth) in row.iter().zip(&choice.kind(row).0.depths) {
                        memory.lists.flatten(value, depth, &mut |word| words.push(word));
                    }
                }
            }
            _ => words.extend_from_slice(memory.offers.words()),
        }
    }

    /// Goes to a state that a machine with the same program saved.
    #[inline]
    pub fn load(&mut self, state: &SavedState) {
        self.memory.history.load(&state.history);
        self.load_words(&state.words);
    }

    #[inline]
    fn load_words(&mut self, words: &[i32]) {
        let (memory, board) = (&mut self.memory, &*self.program.board);
        let Some((&[point, count], rest)) = words.split_first_chunk() else { return };
        let (cells, rest) = rest.split_at(board.cells);

        memory.lists.keep_constants();
        memory.offers.length = 0;
        memory.slots.0[FIRST_CELL..][..board.cells].copy_from_slice(cells);
        let words = &mut rest.iter();
        for &(cell, store) in &board.list_cells {
            memory.slots[slot_of(cell)] =
                memory.lists.unflatten(words, board.stores[store].ty.depth());
        }
        let Ok(id) = usize::try_from(point) else {
            let ending = (point != i32::MIN).then(|| Stop::Ended((-1 - point) as usize));
            self.stop = ending.unwrap_or(Stop::Answered(0));
            return;
        };
        self.stop = Stop::Paused { pause: id, count: count as usize };
        let pause = &self.program.pauses[id];
        for &(register, depth) in &pause.live {
            memory.slots[register] = memory.lists.unflatten(words, depth);
        }
        // These rows fitted when they were offered, so adding them cannot fail.
        match &pause.waits {
            Waits::Choice(choice) if choice.has_lists => {
                while words.len() > 0 {
                    for &depth in &choice.kind(words.as_slice()).0.depths {
                        memory.offers.add(&[memory.lists.unflatten(words, depth)]).ok();
                    }
                }
            }
            _ => drop(memory.offers.add(words.as_slice())),
        }
    }

    /// Checks that the state can be saved, and clears away lists that nothing refers to.
    pub(super) fn tidy(&mut self, address: usize) -> Result<(), Fault> {
        if self.weight_of_lists() > LARGEST_STATE {
            self.stop = Stop::Answered(0);
            return Err(self.fault_at(address, Cause::OutOfMemory));
        }
        if self.memory.lists.garbage() > MOST_GARBAGE {
            let mut spare = std::mem::take(&mut self.spare);
            self.save_words(&mut spare);
            self.load_words(&spare);
            self.spare = spare;
        }
        Ok(())
    }

    /// Lists can share their items, so a small arena may stand for a vast state.
    fn weight_of_lists(&self) -> i64 {
        let (board, memory) = (&self.program.board, &self.memory);
        let cells = board.list_cells.iter();
        let cells = cells.map(|&(cell, store)| (slot_of(cell), board.stores[store].ty.depth()));
        let live = self.pause().into_iter().flat_map(|pause| pause.live.iter().copied());
        let held = cells.chain(live).map(|(slot, depth)| (memory.slots[slot], depth));
        let choice = self.pause().and_then(|pause| match &pause.waits {
            Waits::Choice(choice) if choice.has_lists => Some(choice),
            _ => None,
        });
        let offered = choice.into_iter().flat_map(|choice| {
            let rows = memory.offers.words().chunks(choice.width);
            rows.flat_map(|row| row.iter().copied().zip(choice.kind(row).0.depths.iter().copied()))
        });
        let weigh =
            |sum, (value, depth)| sum + memory.lists.weight(value, depth, LARGEST_STATE - sum);
        held.chain(offered).fold(0, weigh)
    }
}
