//! The instruction set.

use super::{Cause, ListOp, Track};

/// A register, a constant or a cell of the position.
pub type Slot = u16;
/// An address in the code; while compiling, a label.
pub type Target = u32;

/// Every backward jump is a `Loop`, a `Count` or a kind of `Next`, and those pay fuel, so no run
/// is endless. `to` is always the slot written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Instr {
    /// Only while compiling: where a label stands.
    Label(Target),
    Copy { to: Slot, from: Slot },
    Add { to: Slot, a: Slot, b: Slot },
    Subtract { to: Slot, a: Slot, b: Slot },
    Multiply { to: Slot, a: Slot, b: Slot },
    Divide { to: Slot, a: Slot, b: Slot },
    Modulo { to: Slot, a: Slot, b: Slot },
    /// `a`, or `b` if that is nothing.
    Otherwise { to: Slot, a: Slot, b: Slot },

    Jump(Target),
    IfEqual { a: Slot, b: Slot, then: Target },
    IfUnequal { a: Slot, b: Slot, then: Target },
    IfLess { a: Slot, b: Slot, then: Target },
    IfAtMost { a: Slot, b: Slot, then: Target },
    /// Jumps if the slot at `base + index` lies from `low` to `low + span`, counting round past the
    /// highest number. Every test against a constant ends up as this one instruction.
    IfWithin { base: Slot, index: Slot, low: i32, span: u32, then: Target },
    /// The same test, which also keeps the value.
    LoadIfWithin { to: Slot, base: Slot, index: Slot, low: i32, span: u32, then: Target },
    IfIn { item: Slot, list: Slot, wanted: bool, then: Target },
    Loop(Target),
    /// Moves `index` on, and if the list has an item there, takes it and loops.
    Next { to: Slot, list: Slot, index: Slot, then: Target },
    /// Moves `index` on, and loops if it is not past `last`.
    Count { index: Slot, last: Slot, then: Target },

    /// Reads the cell at `base + index`.
    Load { to: Slot, base: Slot, index: Slot },
    Store { base: Slot, index: Slot, from: Slot },
    /// These three keep a count of counters from going below zero.
    SetCounters { base: Slot, index: Slot, count: Slot },
    AddCounters { base: Slot, index: Slot, count: Slot },
    TakeCounters { base: Slot, index: Slot, count: Slot },
    MoveCounters { base: Slot, from: Slot, onto: Slot, count: Slot },
    /// Reads a cell and leaves it at zero.
    Lift { to: Slot, base: Slot, index: Slot },
    /// Reads entry `index`, from 0, of a table among the constant lists.
    Lookup { to: Slot, index: Slot, table: u32 },

    Length { to: Slot, list: Slot },
    Item { to: Slot, list: Slot, place: Slot },
    /// The place of an item that must be there.
    Place { to: Slot, list: Slot, item: Slot },
    /// The item `steps` on from `item`, going round and round.
    Around { to: Slot, list: Slot, item: Slot, steps: Slot },
    /// The item `steps` on from `item`, or else `beyond`.
    Along { to: Slot, list: Slot, item: Slot, steps: Slot, beyond: Slot },
    /// A list of the first `count` values.
    ListOf { to: Slot, values: [Slot; 4], count: u8 },
    List { op: ListOp, to: Slot, a: Slot, b: Slot },
    /// A longer list is built by noting the stack's height, pushing the items and collecting them.
    Height { to: Slot },
    Push(Slot),
    Collect { to: Slot, height: Slot },

    /// Bulk operations. The slot `counters` holds the base of a sort of counter.
    Total { to: Slot, counters: Slot, list: Slot },
    TotalRun { to: Slot, first: Slot, count: u16 },
    Holding { to: Slot, counters: Slot, list: Slot },
    /// Drops one counter on each of the `count` sites after `site`, and gives the last of them.
    Scatter { to: Slot, counters: Slot, list: Slot, site: Slot, count: Slot },

    /// The same operations on a constant track that is laid out among the slots.
    AlongTrack { to: Slot, track: Track, site: Slot, steps: Slot, beyond: Slot },
    AroundTrack { to: Slot, track: Track, site: Slot, steps: Slot },
    ScatterTrack { to: Slot, base: Slot, track: Track, site: Slot, count: Slot },
    /// Empties `site`, and scatters what was there.
    SowTrack { to: Slot, base: Slot, track: Track, site: Slot },

    /// `Holding` and `Next` without a list: a bit for each place, and a loop that takes the lowest.
    Occupied { to: Slot, base: Slot, shuffle: Slot },
    NextSite { to: Slot, index: Slot, track: Track, then: Target },
    /// Clears the bits of the places that the loop would pass over. What it reads, the loop reads too.
    Sift { index: Slot, sieve: u32 },
    /// An `Offer`, and the `NextSite` that stands after it, which it then passes over.
    OfferNextSite {
        values: [Slot; 2], count: u8, to: Slot, index: Slot, track: Track, then: Target,
    },

    /// Folds a value, a run of cells or the whole position into the key that `Seen` looks for.
    Mix { value: Slot, depth: u8 },
    MixCells { first: Slot, count: u16 },
    MixPosition,
    Seen { to: Slot },
    Forget,

    Suppose,
    Restore { keep_lists: bool },
    /// The same pair, where no cell changes but these, each given as a base and an index.
    SupposeFew { cells: [[Slot; 2]; 4] },
    RestoreFew { keep_lists: bool },
    /// `saved` names the registers that the caller still needs.
    Call { routine: u32, saved: u32 },
    Return,

    /// Adds the first `count` values to the row of the move being offered.
    Offer { values: [Slot; 4], count: u8 },
    OfferAll { list: Slot },
    /// Offers each site of the list that holds such counters.
    OfferHolding { counters: Slot, list: Slot },
    /// How many words of rows have been offered.
    Offered { to: Slot },
    /// Moves `index` on to the next row, and loops if there is one.
    NextOffer { index: Slot, width: u16, then: Target },
    /// Reads a column of the row being ranked, or of the one chosen.
    Column { to: Slot, column: u16 },
    Rank(Slot),
    /// Ranks each row from `first` on by one of its columns.
    RankByColumn { first: Slot, width: u16, column: u16 },
    /// Of the rows from `first` on, keeps those that ranked highest.
    KeepBest { first: Slot, width: u16 },
    /// Pauses, and gives the first column of the row chosen; with no rows, jumps.
    Choose { to: Slot, pause: u16, otherwise: Target },
    Throw { to: Slot, lots: Slot, pause: u16 },
    Fail(Cause),

    EndTurn,
    /// Ends the set-up: the first turn goes to the next player.
    Begin,
    Winners(Slot),
    End(u32),
    /// Ends a routine that was run from outside, with its result.
    Answer(Slot),

    /// Only in programs that are listened to. A note's values come off the stack.
    Note(u32),
    /// Until the next note, a fault only leads to the target.
    Attempt(Target),
}
