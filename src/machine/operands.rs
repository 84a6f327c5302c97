//! What each instruction reads and writes, and where it can go, for the compiler's passes.

// A new instruction must not be forgotten in silence.
#![deny(clippy::wildcard_enum_match_arm)]

use super::{Instr, Slot, Target};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Read,
    Written,
    /// Read, then written.
    Changed,
}

enum Flow<'i> {
    GoesOn,
    MayJump(&'i mut Target),
    Jumps(&'i mut Target),
    Leaves,
}

#[rustfmt::skip]
impl Instr {
    /// Visits each operand, reads first. The `base` of a cell is no operand.
    pub fn operands(&mut self, mut visit: impl FnMut(&mut Slot, Role)) {
        use Instr::*;
        let mut reads = |slots: &mut [&mut Slot]| {
            slots.iter_mut().for_each(|it| visit(it, Role::Read));
            None
        };
        let changed = match self {
            Next { list: a, index, .. } | Count { last: a, index, .. } => {
                reads(&mut [a]).or(Some(index))
            }
            OfferNextSite { values: [a, b], index, .. } => reads(&mut [a, b]).or(Some(index)),
            NextSite { index, .. } | NextOffer { index, .. } | Sift { index, .. } => Some(index),
            Copy { from: a, .. } | Push(a) | Rank(a) | Winners(a) | Answer(a) | Mix { value: a, .. }
            | Load { index: a, .. } | LoadIfWithin { index: a, .. } | Lookup { index: a, .. }
            | Lift { index: a, .. } | Length { list: a, .. }
            | OfferAll { list: a } | Collect { height: a, .. }
            | KeepBest { first: a, .. } | RankByColumn { first: a, .. } | Throw { lots: a, .. }
            | SowTrack { site: a, .. } => reads(&mut [a]),

            Add { a, b, .. } | Subtract { a, b, .. } | Multiply { a, b, .. } | Divide { a, b, .. }
            | Modulo { a, b, .. } | Otherwise { a, b, .. } | List { a, b, .. }
            | IfEqual { a, b, .. } | IfUnequal { a, b, .. } | IfLess { a, b, .. }
            | IfAtMost { a, b, .. } => reads(&mut [a, b]),
            // Here the base may be a register, with an index of 0.
            IfWithin { base, index, .. } => reads(&mut [base, index]),
            Store { index, from: count, .. } | SetCounters { index, count, .. }
            | AddCounters { index, count, .. } | TakeCounters { index, count, .. } => {
                reads(&mut [index, count])
            }
            MoveCounters { from, onto, count, .. } => reads(&mut [from, onto, count]),

            IfIn { list, item, .. } | Item { list, place: item, .. } | Place { list, item, .. } => {
                reads(&mut [list, item])
            }
            Around { list, item, steps, .. } => reads(&mut [list, item, steps]),
            Along { list, item, steps, beyond, .. } => reads(&mut [list, item, steps, beyond]),
            AlongTrack { site, steps, beyond, .. } => reads(&mut [site, steps, beyond]),
            AroundTrack { site, steps, .. } | ScatterTrack { site, count: steps, .. } => {
                reads(&mut [site, steps])
            }
            Total { counters, list, .. } | Holding { counters, list, .. }
            | OfferHolding { counters, list } => reads(&mut [counters, list]),
            Scatter { counters, list, site, count, .. } => {
                reads(&mut [counters, list, site, count])
            }
            SupposeFew { cells } => cells.iter_mut().find_map(|[_, index]| reads(&mut [index])),
            Offer { values, count } | ListOf { values, count, .. } => {
                values.iter_mut().take(usize::from(*count)).find_map(|value| reads(&mut [value]))
            }

            Label(_) | Jump(_) | Loop(_) | Height { .. } | TotalRun { .. } | Occupied { .. }
            | MixCells { .. } | MixPosition | Seen { .. } | Forget | Suppose
            | Restore { .. } | RestoreFew { .. } | Call { .. } | Return | Offered { .. }
            | Column { .. } | Choose { .. } | Fail(_) | EndTurn | Begin | End(_) | Note(_)
            | Attempt(_) => None,
        };
        if let Some(index) = changed {
            visit(index, Role::Changed);
        }
        if let Some(to) = self.result_mut() {
            visit(to, Role::Written);
        }
    }

    pub fn result_mut(&mut self) -> Option<&mut Slot> {
        use Instr::*;
        match self {
            Copy { to, .. } | Add { to, .. } | Subtract { to, .. } | Multiply { to, .. }
            | Divide { to, .. } | Modulo { to, .. } | Otherwise { to, .. } | LoadIfWithin { to, .. }
            | Next { to, .. } | Load { to, .. } | Lift { to, .. } | Lookup { to, .. }
            | Length { to, .. } | Item { to, .. } | Place { to, .. } | Around { to, .. }
            | Along { to, .. } | ListOf { to, .. } | List { to, .. } | Height { to }
            | Collect { to, .. } | Total { to, .. } | TotalRun { to, .. } | Holding { to, .. }
            | Scatter { to, .. } | AlongTrack { to, .. } | AroundTrack { to, .. }
            | ScatterTrack { to, .. } | SowTrack { to, .. } | Occupied { to, .. }
            | NextSite { to, .. } | OfferNextSite { to, .. } | Seen { to } | Offered { to }
            | Column { to, .. } | Choose { to, .. } | Throw { to, .. } => Some(to),

            Label(_) | Jump(_) | IfEqual { .. } | IfUnequal { .. } | IfLess { .. } | IfAtMost { .. }
            | IfWithin { .. } | IfIn { .. } | Loop(_) | Count { .. } | Store { .. }
            | SetCounters { .. } | AddCounters { .. } | TakeCounters { .. } | MoveCounters { .. }
            | Push(_) | Mix { .. } | MixCells { .. } | MixPosition | Forget | Suppose
            | Restore { .. } | Call { .. } | Return | Offer { .. } | OfferAll { .. }
            | OfferHolding { .. } | NextOffer { .. } | Rank(_) | RankByColumn { .. }
            | KeepBest { .. } | Fail(_) | EndTurn | Begin | Winners(_) | End(_) | Answer(_)
            | Note(_) | Attempt(_) | SupposeFew { .. } | RestoreFew { .. } | Sift { .. } => None,
        }
    }

    fn flow(&mut self) -> Flow<'_> {
        use Instr::*;
        match self {
            Jump(then) | Loop(then) => Flow::Jumps(then),
            Attempt(then) | Choose { otherwise: then, .. } | IfEqual { then, .. }
            | IfUnequal { then, .. } | IfLess { then, .. } | IfAtMost { then, .. }
            | IfWithin { then, .. } | LoadIfWithin { then, .. } | IfIn { then, .. }
            | Next { then, .. } | Count { then, .. } | NextSite { then, .. }
            | OfferNextSite { then, .. } | NextOffer { then, .. } => Flow::MayJump(then),
            Return | Fail(_) | EndTurn | Begin | End(_) | Answer(_) => Flow::Leaves,
            Label(_) | Copy { .. } | Add { .. } | Subtract { .. } | Multiply { .. } | Divide { .. }
            | Modulo { .. } | Otherwise { .. } | Load { .. } | Store { .. } | SetCounters { .. }
            | AddCounters { .. } | TakeCounters { .. } | MoveCounters { .. } | Lift { .. }
            | Lookup { .. } | Length { .. } | Item { .. } | Place { .. } | Around { .. }
            | Along { .. } | ListOf { .. } | List { .. } | Height { .. } | Push(_) | Collect { .. }
            | Total { .. } | TotalRun { .. } | Holding { .. } | Scatter { .. } | AlongTrack { .. }
            | AroundTrack { .. } | ScatterTrack { .. } | SowTrack { .. } | Occupied { .. }
            | Mix { .. } | MixCells { .. } | MixPosition | Seen { .. } | Forget | Suppose
            | Restore { .. } | Call { .. } | Offer { .. } | OfferAll { .. } | OfferHolding { .. }
            | Offered { .. } | Column { .. } | Rank(_) | RankByColumn { .. } | KeepBest { .. }
            | Throw { .. } | Winners(_) | Note(_) | SupposeFew { .. }
            | RestoreFew { .. } | Sift { .. } => Flow::GoesOn,
        }
    }
}

impl Instr {
    pub fn result(mut self) -> Option<Slot> {
        self.result_mut().copied()
    }

    pub fn target_mut(&mut self) -> Option<&mut Target> {
        match self.flow() {
            Flow::Jumps(target) | Flow::MayJump(target) => Some(target),
            Flow::GoesOn | Flow::Leaves => None,
        }
    }

    pub fn target(mut self) -> Option<Target> {
        self.target_mut().copied()
    }

    /// Whether the instruction after this one can follow it.
    pub fn falls_through(mut self) -> bool {
        match self.flow() {
            Flow::GoesOn | Flow::MayJump(_) => true,
            Flow::Jumps(_) | Flow::Leaves => false,
        }
    }
}
