//! A compiled game: its code, and the tables that the code and its listeners refer to.

use std::{ops::Range, sync::Arc};

use super::{Board, Instr, Lists, Slot, Track, Type, sieve::Sieve};
use crate::span::Span;

pub type OriginId = u32;
/// A definition's index in the rule book. Replacing a rule makes a new definition.
pub type RuleId = usize;

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub board: Arc<Board>,
    pub code: Vec<Instr>,
    /// Where each instruction came from.
    pub code_origins: Vec<OriginId>,
    pub origins: Vec<Origin>,
    /// The values of the slots from `FIRST_CONSTANT` on.
    pub constants: Vec<i32>,
    /// The values of the slots from [`Board::first_table`] on.
    pub tables: Vec<i32>,
    pub sieves: Vec<Sieve>,
    pub lists: Lists,
    pub texts: Vec<String>,
    /// The code of each routine that `Call` names.
    pub routines: Vec<Range<usize>>,
    pub saved: Vec<Vec<Slot>>,
    pub pauses: Vec<Pause>,
    pub endings: Vec<Ending>,
    pub notes: Vec<Note>,
    pub entries: Entries,
    /// Above these, no rule can tell one count of turns from another: all turns, and one's own.
    pub turn_caps: [i32; 2],
    #[cfg(feature = "native")]
    pub native: super::native::Native,
}

/// Addresses to start from. Each player has code of their own.
#[derive(Clone, Debug, Default)]
pub struct Entries {
    pub start: usize,
    pub turn: Vec<Range<usize>>,
    /// Empty if the game has none.
    pub score: Vec<usize>,
    pub evaluation: Vec<usize>,
    /// Whether the evaluation is the result to expect, at the end of the game too.
    pub is_averaged: bool,
}

/// A place in a rule, and the call through which that rule was inlined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub span: Span,
    pub rule: RuleId,
    pub caller: Option<OriginId>,
}

/// A point at which play waits.
#[derive(Clone, Debug)]
pub struct Pause {
    pub player: usize,
    pub origin: OriginId,
    /// The address of its `Choose` or `Throw`.
    pub address: usize,
    /// The registers still needed afterwards, each with its depth of list.
    pub live: Vec<(Slot, u8)>,
    pub waits: Waits,
}

#[derive(Clone, Debug)]
pub enum Waits {
    Choice(Choice),
    Throw {
        outcome: Type,
        /// For constant lots with small weights: each outcome's index, as often as its weight.
        urn: Vec<u16>,
        /// For constant lots: the value of each outcome.
        values: Vec<i32>,
    },
}

/// Each legal move is a row of `width` words: which kind of move it is (if there are several),
/// the values in its label, then the other values that its body needs.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    pub width: usize,
    pub kinds: Vec<MoveKind>,
    /// Whether two rows might have one label, so that the later must go.
    pub may_repeat: bool,
    pub has_lists: bool,
    pub has_list_labels: bool,
    pub clashes: Clashes,
    /// In a program that is observed: the names and types of the values that the moves were worked out
    /// from, such as the dice still to play. They are the last columns of every row.
    pub inputs: Vec<(String, Type)>,
}

/// When rows with different values in their labels might be labelled alike all the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clashes {
    #[default]
    Never,
    /// Only if a label has a site that is not the first to go by its name.
    ByNamesakes,
    Possible,
}

#[derive(Clone, Debug)]
pub struct MoveKind {
    pub label: Template,
    /// The depth of list in each column.
    pub depths: Vec<u8>,
}

impl Choice {
    /// The kind of move in a row, and the column at which the values of its label start.
    pub fn kind(&self, row: &[i32]) -> (&MoveKind, usize) {
        match &self.kinds[..] {
            [only] => (only, 0),
            kinds => (&kinds[row[0] as usize], 1),
        }
    }
}

/// A text with gaps for values.
#[derive(Clone, Debug, Default)]
pub struct Template {
    pub pieces: Vec<Piece>,
    /// The type of each gap.
    pub types: Vec<Type>,
}

impl Template {
    /// Its words, with "…" for each value.
    pub fn outline(&self) -> String {
        self.pieces
            .iter()
            .map(|piece| if let Piece::Words(words) = piece { words } else { "…" })
            .collect()
    }
}

#[derive(Clone, Debug)]
pub enum Piece {
    Words(String),
    /// The next value, perhaps with a noun in the singular and the plural.
    Gap(Option<(String, String)>),
}

impl Piece {
    /// Its length in bytes, without the value.
    pub fn size(&self) -> usize {
        match self {
            Piece::Words(words) => words.len(),
            Piece::Gap(nouns) => nouns.as_ref().map_or(0, |(one, many)| one.len() + many.len()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Ending {
    pub origin: OriginId,
    pub has_scores: bool,
    /// What it says, with "…" for each value.
    pub words: Option<String>,
}

/// Something that a traced program tells its listener.
#[derive(Clone, Debug)]
pub struct Note {
    pub kind: NoteKind,
    /// The values come off the stack: first the `extra` ones, then those of the text.
    pub extra: Vec<Type>,
    pub text: Option<Template>,
    pub player: usize,
    pub origin: OriginId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteKind {
    TurnBegins,
    Say,
    Detail,
    /// The words of an ending.
    Ending,
    Prompt,
    /// From `to_play`: extra is a list of numbers.
    ToPlay,
    /// The answer that `seen` gave: extra is a truth.
    Seen,

    /// A choice begins to gather its moves.
    Choosing,
    /// A test begins, so reasons heard before it do not belong to it.
    Testing,
    /// A `require` failed, with its text if it has one.
    Refused,
    /// A rule that gives a truth has given it: extra is the truth.
    Verdict,
    /// A `where` or a `prefer` failed, with its text if it has one.
    Filtered,
    /// The text is the label of the move just filtered out; a gap that cannot be known is nothing.
    Rejected,
    /// The text is the label of a move that passed every `where`.
    Offered,
    /// The text is the label of a move that a `prefer` has just weighed.
    Ranked,

    /// An `assume` does not hold.
    Doubt,
    /// A rule is entered, and later perhaps has an effect.
    Entered,
    /// The position is about to change. Before a `scatter`, extra is what it is given.
    Acted,
    /// A rule or a branch is reached, or a `require` fails.
    Reached {
        is_refusal: bool,
    },

    /// From `picture`.
    Draw(super::drawing::Drawing),
}

impl Program {
    pub fn has_throws(&self) -> bool {
        self.pauses.iter().any(|pause| matches!(pause.waits, Waits::Throw { .. }))
    }

    /// Whether any rule asks if a position has come up before.
    pub fn remembers(&self) -> bool {
        self.code.iter().any(|instr| matches!(instr, Instr::Seen { .. }))
    }

    /// Some slots, if they lie among the tables.
    pub fn table(&self, first: usize, length: usize) -> Option<&[i32]> {
        self.tables.get(first.checked_sub(self.board.first_table())?..)?.get(..length)
    }

    pub fn sites_of(&self, track: Track) -> Option<&[i32]> {
        self.table(usize::from(track.first) + usize::from(track.width), track.length.into())
    }

    /// An origin, then the calls that led to it.
    pub fn chain(&self, origin: OriginId) -> impl Iterator<Item = &Origin> {
        let at = |id: OriginId| &self.origins[id as usize];
        std::iter::successors(Some(at(origin)), move |origin| origin.caller.map(at))
    }
}
