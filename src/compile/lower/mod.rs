//! Turns checked rules into bytecode.
//!
//! Lowering is partial evaluation. Options and the acting player are constants, every rule that
//! does not call itself is inlined, and what does not depend on the position is worked out now.
//! Since no call is left on the way to a `choose` or a `throw`, a pause is just an address.

mod builtins;
mod calls;
mod choices;
mod clashes;
mod conditions;
mod constants;
mod control;
mod effects;
mod emit;
mod layout;
mod loops;
mod notes;
mod survey;
mod tables;
mod values;

use std::{collections::HashMap, sync::Arc};

use super::{
    RuleBook, Settings,
    assemble::{MOST_KEPT, Unit},
};
use crate::{
    machine::{
        Board, FIRST_CONSTANT, FUEL, Instr, Memory, NoteKind, Origin, OriginId, Program, RuleId,
        Slot, Target, Template,
    },
    syntax::{Problem, Span, tree::Hook},
};

pub use survey::{Survey, Visit, survey};

/// All play the same games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Tells a listener what happens and why.
    Traced,
    /// Silent, and as fast as we can make it.
    Optimised,
    /// The same, but each choice keeps the values that its moves were worked out from.
    Observed,
    /// Silent, without tables or passes: for testing those against.
    Plain,
}

/// A program that answers one question about a position.
#[derive(Clone, Copy, Debug)]
pub enum Query {
    /// A definition without parameters, as a player would mean it.
    Value { rule: RuleId, player: usize },
    /// Notes what the game's `picture` draws, for a figure or for a board in characters.
    Picture { is_figure: bool },
    /// Whether every invariant holds for every player; notes the first that does not.
    Invariants,
}

pub fn compile(book: &RuleBook, settings: &Settings, mode: Mode) -> Result<Program, Vec<Problem>> {
    let mut lowerer = Lowerer::new(book, settings, mode);
    lowerer.lay_out();
    if lowerer.problems.is_empty() {
        lowerer.game();
    }
    lowerer.finish()
}

/// `board` is that of the game's own program, compiled with the same settings.
pub fn compile_query(
    book: &RuleBook,
    settings: &Settings,
    board: &Arc<Board>,
    query: Query,
) -> Result<Program, Vec<Problem>> {
    let mut lowerer = Lowerer::new(book, settings, Mode::Traced);
    lowerer.program.board = board.clone();
    lowerer.program.entries.start = lowerer.unit(|lowerer| lowerer.query(query)).start;
    lowerer.finish()
}

/// A value while compiling.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Value {
    Constant(i32),
    /// A register that is not written again while this value is in use.
    Register(Slot),
    /// A list of known length that has not had to be made yet, and its depth.
    Items(Vec<Value>, u8),
    Rule(RuleId),
    /// An index into the texts with gaps that have been passed to rules.
    Words(usize),
}

/// Where the code for a term goes when it is done.
#[derive(Clone, Copy, Debug)]
enum Exit {
    Discard(Target),
    /// An index into the unit's joins.
    Join(usize),
    Branch {
        yes: Target,
        no: Target,
    },
}

/// What holds around the term being lowered, through calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Context {
    player: usize,
    /// Inside something that may only look: what to call it.
    asking: Option<&'static str>,
    supposing: bool,
    /// Where to go if the game ends inside a look-ahead.
    on_ending: Option<Target>,
    /// Being worked out while compiling.
    is_constant: bool,
    in_routine: bool,
    drawing: bool,
    /// Among the tests of a move, where a listener wants reasons.
    explaining: bool,
    /// In the label of a move that was filtered out, where no test can be relied on.
    guessing: bool,
    in_setup: bool,
    /// Doublings of code by the loops unrolled around here.
    unrolled: u32,
}

/// One inlined call.
#[derive(Default)]
struct Frame {
    rule: RuleId,
    caller: Option<OriginId>,
    locals: Vec<Value>,
    exit: Option<Exit>,
    /// For each loop, where `break` and `continue` go.
    loops: Vec<(Target, Target)>,
}

struct Lowerer<'a> {
    book: &'a RuleBook,
    settings: &'a Settings,
    mode: Mode,
    keeps_inputs: bool,
    program: Program,
    /// Holds the constants, and runs what is worked out while compiling.
    memory: Memory,
    problems: Vec<Problem>,
    constants: constants::Known,
    tables: tables::Placed,
    vocabularies: clashes::Vocabularies,
    origins: HashMap<Origin, OriginId>,
    routines: calls::Routines,
    passed_texts: Vec<(Template, Vec<Value>)>,
    unit: Unit,
    frame: Frame,
    context: Context,
    span: Span,
    /// While `turns` is being compared with a constant, that constant.
    turns_against: Option<i32>,
    /// Terms lowered so far, and how deep; both have limits.
    work: usize,
    depth: usize,
    room_to_keep: usize,
    has_given_up: bool,
    is_figure: bool,
    /// Only when the rules are being surveyed.
    survey: Option<survey::Visits>,
}

impl<'a> Lowerer<'a> {
    fn new(book: &'a RuleBook, settings: &'a Settings, mode: Mode) -> Self {
        Lowerer {
            book,
            settings,
            mode: if mode == Mode::Observed { Mode::Optimised } else { mode },
            keeps_inputs: mode == Mode::Observed,
            program: Program::default(),
            memory: Memory::with_fuel(FUEL / 2),
            problems: Vec::new(),
            constants: constants::Known::default(),
            tables: HashMap::new(),
            vocabularies: HashMap::new(),
            origins: HashMap::new(),
            routines: calls::Routines::default(),
            passed_texts: Vec::new(),
            unit: Unit::default(),
            frame: Frame::default(),
            context: Context::default(),
            span: Span::default(),
            turns_against: None,
            work: 0,
            depth: 0,
            room_to_keep: MOST_KEPT,
            has_given_up: false,
            is_figure: false,
            survey: None,
        }
    }

    fn players(&self) -> usize {
        self.program.board.players.len()
    }

    /// Runs `lower` in a changed context.
    fn within<T>(
        &mut self,
        change: impl FnOnce(&mut Context),
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.context;
        change(&mut self.context);
        let lowered = lower(self);
        self.context = outer;
        lowered
    }

    fn asking<T>(&mut self, what: &'static str, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.within(|context| context.asking = context.asking.or(Some(what)), lower)
    }

    /// Makes a definition the place to which code outside any rule is put down.
    fn stand_at(&mut self, rule: RuleId) {
        (self.frame.rule, self.span) = (rule, self.book.rules[rule].name.span);
    }

    fn game(&mut self) {
        let Some(turn) = self.book.hook(Hook::Turn) else {
            let problem = Problem::unplaced(format!(
                "\"{}\" is a library, so it cannot be played",
                self.book.title
            ));
            return self.problems.push(problem.help("`use` it from a game"));
        };
        self.stand_at(turn);
        self.program.entries.start = self.unit(Self::setup).start;
        for player in 0..self.players() {
            self.context.player = player;
            let code = self.unit(|lowerer| {
                lowerer.stand_at(turn);
                lowerer.note(NoteKind::TurnBegins, &[], None);
                lowerer.perform(turn);
                lowerer.end_turn();
            });
            self.program.entries.turn.push(code);
            let (score, evaluation) =
                (self.answering(Hook::Score), self.answering(Hook::Evaluation));
            self.program.entries.score.extend(score);
            self.program.entries.evaluation.extend(evaluation);
        }
        let evaluation = self.book.hook(Hook::Evaluation);
        self.program.entries.is_averaged =
            evaluation.is_some_and(|it| self.book.rules[it].about.averaged);
    }

    fn setup(&mut self) {
        self.initialise_variables();
        self.within(
            |context| context.in_setup = true,
            |lowerer| {
                lowerer.book.hook(Hook::Setup).into_iter().for_each(|setup| lowerer.perform(setup));
                lowerer.end_turn();
            },
        );
    }

    /// Ends a turn, or the set-up.
    fn end_turn(&mut self) {
        self.reset_variables();
        self.emit(if self.context.in_setup { Instr::Begin } else { Instr::EndTurn });
    }

    fn perform(&mut self, rule: RuleId) {
        self.stand_at(rule);
        let done = self.label();
        self.inline(rule, Vec::new(), None, Some(Exit::Discard(done)));
        self.place(done);
    }

    fn answering(&mut self, hook: Hook) -> Option<usize> {
        let (rule, player) = (self.book.hook(hook)?, self.context.player);
        Some(self.unit(|lowerer| lowerer.query(Query::Value { rule, player })).start)
    }

    fn query(&mut self, query: Query) {
        let outer = self.context;
        self.context.asking = Some("a question about the position");
        let answer = match query {
            Query::Value { rule, player } => {
                self.context.player = player;
                self.stand_at(rule);
                self.inline(rule, Vec::new(), None, None)
            }
            Query::Picture { is_figure } => {
                self.is_figure = is_figure;
                (self.context.drawing, self.context.asking) = (true, Some("a picture"));
                self.book.hook(Hook::Picture).into_iter().for_each(|picture| self.perform(picture));
                Value::Constant(0)
            }
            Query::Invariants => {
                self.context.explaining = true;
                self.joined(0, Self::invariants)
            }
        };
        let answer = self.slot(&answer);
        self.emit(Instr::Answer(answer));
        self.context = outer;
    }

    fn invariants(&mut self, exit: Exit) {
        let no = self.label();
        for &rule in &self.book.invariants {
            for player in 0..self.players() {
                let yes = self.label();
                self.context.player = player;
                self.stand_at(rule);
                self.inline(rule, Vec::new(), None, Some(Exit::Branch { yes, no }));
                self.place(yes);
            }
        }
        self.deliver(Value::Constant(1), exit);
        self.place(no);
        self.deliver(Value::Constant(0), exit);
    }

    fn finish(mut self) -> Result<Program, Vec<Problem>> {
        self.lower_routines(false);
        if !self.problems.is_empty() {
            return Err(self.problems);
        }
        if self.mode == Mode::Optimised {
            super::optimise::keep_few_cells(&mut self.program);
        }
        self.memory.lists.keep_constants();
        let constants =
            self.memory.slots.0[FIRST_CONSTANT..][..self.constants.slots.len()].to_vec();
        Ok(Program { constants, lists: self.memory.lists, ..self.program })
    }

    /// Reports a problem at the term being lowered, or at the author's own call that led there.
    fn report(&mut self, problem: Problem) {
        let origin = self.origin();
        let problem = self.book.blame_at(problem, &self.program, origin);
        let is_known = self.problems.iter().any(|known| known.span == problem.span);
        if !is_known && !self.has_given_up && self.problems.len() < super::MOST_PROBLEMS {
            self.problems.push(problem);
        }
    }

    /// Reports a limit that has been passed, and lowers nothing more.
    fn give_up(&mut self, message: &str, help: &str) {
        self.report(Problem::unplaced(message).help(help));
        self.has_given_up = true;
    }
}
