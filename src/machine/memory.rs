//! The machine's working memory.

use std::ops::{Index, IndexMut};

use super::{
    Board, Datum, Lists, Position, Slot, Trace,
    history::{History, Mark},
    offers::Offers,
    playout::Picker,
    stack::Stack,
};

pub use super::board::cell;

/// Numbers run from minus this to this.
pub const LARGEST: i32 = 1_000_000_000;
/// The checked "nothing" of the language. No arithmetic can reach it.
pub const NOTHING: i32 = i32::MIN;
/// In a table, the mark of an entry that must be worked out the long way.
pub const UNTABLED: i32 = i32::MIN + 1;

/// The first slots carry arguments to a routine and its result back.
pub const FIRST_REGISTER: usize = 32;
pub const FIRST_CONSTANT: usize = 16_384;
pub const FIRST_CELL: usize = 24_576;
pub const SLOTS: usize = 1 << 16;

/// Roughly how many instructions may run between one step and the next.
pub const FUEL: i64 = 200_000_000;
/// How deep rules may call themselves.
pub const DEEPEST_CALL: usize = 1_000;

/// As many slots as a [`Slot`] can name, so that no access needs a bounds check.
#[derive(Clone)]
pub struct Slots(pub Box<[i32; SLOTS]>);

impl Default for Slots {
    fn default() -> Slots {
        // Zeroed by the system page by page, where an array would be written in full.
        let zeroed = vec![0; SLOTS].into_boxed_slice().try_into();
        Slots(zeroed.unwrap_or_else(|_| Box::new([0; SLOTS])))
    }
}

impl Index<Slot> for Slots {
    type Output = i32;

    fn index(&self, slot: Slot) -> &i32 {
        &self.0[usize::from(slot)]
    }
}

impl IndexMut<Slot> for Slots {
    fn index_mut(&mut self, slot: Slot) -> &mut i32 {
        &mut self.0[usize::from(slot)]
    }
}

pub const fn slot_of(cell: usize) -> Slot {
    (FIRST_CELL + cell) as Slot
}

/// A look-ahead keeps so many words before its cells: the history's mark, and the size of the lists.
pub(super) const MARKS: usize = 4;

/// The most words that calls and lists being built may pile up, and the most cells for look-ahead.
pub(super) const STACK_ROOM: usize = 1 << 24;

/// The room for a look-ahead's cells, which native code copies four at a time. One that keeps only a
/// few takes as much, so that the limit is the same.
pub(super) fn supposed_cells(board: &Board) -> usize {
    board.cells.next_multiple_of(4)
}

/// Whether one more look-ahead is too many, when so many words are kept.
#[inline(always)]
pub(super) fn is_too_far_ahead(board: &Board, words: usize) -> bool {
    words >= STACK_ROOM && words / (MARKS + supposed_cells(board)) * board.cells >= STACK_ROOM
}

#[derive(Clone, Default)]
pub struct Memory {
    pub slots: Slots,
    pub lists: Lists,
    pub trace: Trace,
    pub fuel: i64,
    pub(super) fuel_per_step: i64,
    pub(super) offers: Offers,
    pub(super) history: History,
    /// Items of lists being built, values for notes, and registers saved across calls.
    pub(super) stack: Stack,
    /// The address of each `Call` that has not returned.
    pub(super) calls: Stack,
    /// What each look-ahead must put back.
    pub(super) supposed: Stack,
    pub(super) picker: Picker,
    /// Where to go on after a fault that does not matter, and the stack's height there.
    pub(super) attempt: Option<(usize, usize)>,
    #[cfg(feature = "native")]
    pub(super) frame: super::native::Frame,
}

impl Memory {
    pub fn with_fuel(fuel: i64) -> Memory {
        Memory { fuel, ..Memory::default() }
    }

    pub(super) fn cells(&self, board: &Board) -> &[i32] {
        &self.slots.0[FIRST_CELL..][..board.cells]
    }

    pub fn position(&self, board: &Board) -> Position {
        read_position(&self.slots.0, &self.lists, board)
    }

    /// Leaves an empty board, with no history.
    pub(super) fn clear(&mut self, board: &Board) {
        self.lists.keep_constants();
        self.slots.0[FIRST_CELL..][..board.cells].fill(0);
        self.history.go_back(Mark::default());
        self.offers.length = 0;
    }

    /// Takes on a position's cells. Lists made since the constants are dropped.
    pub fn set_position(&mut self, board: &Board, position: &Position) {
        self.lists.keep_constants();
        self.slots.0[FIRST_CELL..][..board.cells].copy_from_slice(&position.cells);
        for (cell, list) in &position.lists {
            self.slots[slot_of(*cell)] = self.lists.encode(list);
        }
    }

    /// Forgets a run that a fault cut short.
    pub(super) fn settle(&mut self) {
        for stack in [&mut self.stack, &mut self.calls, &mut self.supposed, &mut self.offers.ranks]
        {
            stack.truncate(0);
        }
        (self.attempt, self.offers.differences) = (None, 0);
        self.history.key = 0;
    }
}

pub(super) fn read_position(slots: &[i32; SLOTS], lists: &Lists, board: &Board) -> Position {
    let mut cells = slots[FIRST_CELL..][..board.cells].to_vec();
    let read = |&(cell, store): &(usize, usize)| -> (usize, Datum) {
        (cell, lists.decode(std::mem::take(&mut cells[cell]), &board.stores[store].ty))
    };
    let lists = board.list_cells.iter().map(read).collect();
    Position { cells, lists }
}
