//! The compiled form of a game, and what runs it.
//!
//! A [`Program`] is register bytecode over one array of numbered slots, which holds the registers,
//! the constants and the position alike. Play runs until a choice or a throw, and pauses there.
//! Nothing here knows a game, reads a file or sees a syntax tree.

mod arithmetic;
mod board;
mod bulk;
mod chain;
pub mod drawing;
mod effects;
mod execute;
mod fault;
mod history;
mod instr;
pub mod labels;
mod lanes;
mod list_ops;
mod listing;
mod lists;
mod lots;
mod memory;
mod mixing;
#[cfg(feature = "native")]
mod native;
mod offers;
mod operands;
mod playout;
mod position;
mod program;
mod random;
mod run;
pub mod sieve;
mod stack;
mod state;
mod stepping;
mod trace;
mod track;
mod types;
mod watch;

pub use arithmetic::Arithmetic;
pub use board::{Board, Group, Kind, Store};
pub use chain::Chain;
pub use effects::{Cells, Effect};
pub use fault::{Cause, Detail, Fault};
pub use instr::{Instr, Slot, Target};
pub use list_ops::ListOp;
pub use lists::Lists;
pub use memory::*;
pub use mixing::{mix, mix_four};
#[cfg(all(test, feature = "native"))]
pub use native::tests as native_tests;
pub use operands::Role;
pub use playout::Playout;
pub use position::Position;
pub use program::*;
pub use random::Random;
pub use run::run_alone;
pub use state::SavedState;
pub use stepping::{Machine, Phase};
pub use trace::{Event, Trace};
pub use track::Track;
pub use types::{Datum, Record, Type};
pub use watch::{Change, Watch};
