//! What can go wrong while a rule runs.

use super::OriginId;

/// It has no fields, since the interpreter would keep some of the processor's registers for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Overflow,
    DivisionByZero,
    NoSuchItem,
    NotInList,
    Nothing,
    TooFewCounters,
    ListTooLong,
    OutOfMemory,
    Endless,
    TooDeep,
    NoMove,
    TooManyMoves,
    BadLots,
    SameLabel,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub cause: Cause,
    /// Where it happened, then the calls that had not returned, innermost first.
    pub origins: Vec<OriginId>,
    pub detail: Option<Detail>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Detail {
    SharedLabel(String),
    MissingItem { place: i32, length: i32 },
}

impl Cause {
    pub fn message(self) -> String {
        match self {
            Cause::Overflow => "a number went beyond 1,000,000,000".into(),
            Cause::DivisionByZero => "a number was divided by zero".into(),
            Cause::NoSuchItem => "the list has no such item".into(),
            Cause::NotInList => "the site or value looked for is not in the list".into(),
            Cause::Nothing => "this is nothing here".into(),
            Cause::TooFewCounters => "a site would be left with fewer than no counters".into(),
            Cause::ListTooLong => "a list grew beyond 100,000 items".into(),
            Cause::OutOfMemory => {
                "the lists and look-ahead of one move took too much memory".into()
            }
            Cause::Endless => "the rules ran on and on without coming to a move or a throw".into(),
            Cause::TooDeep => "a rule called itself more than 1,000 deep".into(),
            Cause::NoMove => "the player is stuck: this choice has nothing to offer".into(),
            Cause::TooManyMoves => "this choice offers too many moves".into(),
            Cause::SameLabel => "two different steps have the same label".into(),
            Cause::BadLots => "these lots cannot be thrown".into(),
        }
    }

    pub fn help(self) -> Option<&'static str> {
        Some(match self {
            Cause::NoSuchItem => "items are counted from 1",
            Cause::NotInList => {
                "`number`, `position`, `along` and `around` need a site on their track: test with \
                 `in` first"
            }
            Cause::Endless => {
                "if the game really can go on for ever, count with `repeat N times` and say what \
                 happens then"
            }
            Cause::NoMove => "say what happens then with `else { … }`, or end the game before this",
            Cause::SameLabel => "give the choice a `label` that tells them apart",
            Cause::TooManyMoves => "the limit is 100,000; split the choice into two steps",
            Cause::BadLots => {
                "lots need from 1 to 10,000 outcomes, each with a weight from 0 to 1,000,000,000: \
                 enough for 13 dice or 30 coins"
            }
            _ => return None,
        })
    }
}

impl Fault {
    pub fn message(&self) -> String {
        match &self.detail {
            Some(Detail::SharedLabel(label)) => {
                format!("two different steps are both labelled `{label}`")
            }
            Some(Detail::MissingItem { place, length }) => {
                format!("there is no item {place} in a list of {length}")
            }
            None => self.cause.message(),
        }
    }
}
