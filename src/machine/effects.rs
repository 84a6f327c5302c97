//! What each instruction does besides giving its result, for the compiler's passes.

// A new instruction must not be forgotten in silence.
#![deny(clippy::wildcard_enum_match_arm)]

use super::{Instr, Slot};

/// Cells of the position that an instruction reaches without naming them as operands.
#[derive(Clone, Copy)]
pub enum Cells {
    /// One for each site, from this slot on; from 0, any.
    From(Slot),
    /// The same, from the slot whose number this one holds.
    FromValueOf(Slot),
    All,
}

#[derive(Clone, Copy)]
pub enum Effect {
    /// It only gives a result, which is the same for the same operands and cells.
    Computes {
        cells: Option<Cells>,
        can_fault: bool,
        /// Whether the result may be a list that the end of a look-ahead takes away.
        is_list: bool,
    },
    /// It only gives a result, from the moves on offer.
    ReadsOffers,
    Writes(Cells),
    Pauses,
    Calls,
    Supposes,
    Restores,
    /// It changes no cell, but is neither to be dropped nor reused.
    Other,
}

impl Instr {
    #[rustfmt::skip]
    pub fn effect(self) -> Effect {
        use Instr::*;
        let computes = |cells, can_fault, is_list| Effect::Computes { cells, can_fault, is_list };
        match self {
            Copy { .. } | Lookup { .. } | Length { .. } => computes(None, false, false),
            Otherwise { .. } | ListOf { .. } => computes(None, false, true),
            Add { .. } | Subtract { .. } | Multiply { .. } | Divide { .. } | Modulo { .. }
            | Place { .. } | Around { .. } | Along { .. } | AlongTrack { .. }
            | AroundTrack { .. } => computes(None, true, false),
            Item { .. } | List { .. } => computes(None, true, true),
            Load { base, .. } => computes(Some(Cells::From(base)), false, false),
            Total { counters, .. } => computes(Some(Cells::FromValueOf(counters)), true, false),
            Holding { counters, .. } => computes(Some(Cells::FromValueOf(counters)), false, true),
            Column { .. } | Offered { .. } => Effect::ReadsOffers,
            Store { base, .. } | SetCounters { base, .. } | AddCounters { base, .. }
            | TakeCounters { base, .. } | MoveCounters { base, .. } | Lift { base, .. }
            | ScatterTrack { base, .. } | SowTrack { base, .. } => Effect::Writes(Cells::From(base)),
            Scatter { counters, .. } => Effect::Writes(Cells::FromValueOf(counters)),
            Winners(_) | EndTurn | Begin => Effect::Writes(Cells::All),
            Choose { .. } | Throw { .. } => Effect::Pauses,
            Call { .. } => Effect::Calls,
            Suppose | SupposeFew { .. } => Effect::Supposes,
            Restore { .. } | RestoreFew { .. } => Effect::Restores,
            Label(_) | Jump(_) | IfEqual { .. } | IfUnequal { .. } | IfLess { .. } | IfAtMost { .. }
            | IfWithin { .. } | LoadIfWithin { .. } | IfIn { .. } | Loop(_) | Next { .. }
            | Count { .. } | Height { .. } | Push(_) | Collect { .. } | TotalRun { .. }
            | Occupied { .. } | NextSite { .. } | OfferNextSite { .. } | Mix { .. }
            | MixCells { .. } | MixPosition | Seen { .. } | Forget | Return | Offer { .. }
            | OfferAll { .. } | OfferHolding { .. } | NextOffer { .. } | Rank(_)
            | RankByColumn { .. } | KeepBest { .. } | Fail(_) | End(_) | Answer(_) | Note(_)
            | Attempt(_) | Sift { .. } => Effect::Other,
        }
    }
}

impl Effect {
    pub fn cells_written(self) -> Option<Cells> {
        use Effect::*;
        match self {
            Writes(cells) => Some(cells),
            Calls | Restores => Some(Cells::All),
            Computes { .. } | ReadsOffers | Pauses | Supposes | Other => None,
        }
    }

    /// Whether the registers that are still needed must be saved across it.
    pub fn saves_registers(self) -> bool {
        use Effect::*;
        match self {
            Pauses | Calls => true,
            Computes { .. } | ReadsOffers | Writes(_) | Supposes | Restores | Other => false,
        }
    }

    /// Whether it can be left out if nobody reads its result.
    pub fn can_be_dropped(self) -> bool {
        use Effect::*;
        match self {
            Computes { can_fault, .. } => !can_fault,
            ReadsOffers => true,
            Writes(_) | Pauses | Calls | Supposes | Restores | Other => false,
        }
    }
}
