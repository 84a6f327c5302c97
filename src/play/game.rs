//! A game with its options fixed, ready to be played.

use std::{
    fmt,
    path::Path,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use super::{Error, Play, background::Background, wording};
use crate::{
    catalogue,
    compile::{self, LARGEST_FILE, Mode, Query, RuleBook, Settings},
    host::{Host, MemoryFiles},
    machine::{Board, Datum, Event, Fault, Machine, NoteKind, Position, Program, RuleId, Type},
    syntax::{Problem, SourceFile, listed, text},
};

/// The rules of a game, with a value for each of its options. Cloning it is cheap.
#[derive(Clone)]
pub struct Game(Arc<Compiled>);

type Lazy = OnceLock<Result<Arc<Program>, Error>>;

struct Compiled {
    book: Arc<RuleBook>,
    settings: Settings,
    traced: Arc<Program>,
    /// How the program for states is compiled.
    mode: Mode,
    optimised: Lazy,
    /// For a board in characters, and for a figure.
    pictures: [Lazy; 2],
    invariants: Lazy,
    background: OnceLock<Result<Background, Error>>,
    /// Machines with the optimised program, for states to borrow.
    idle: Mutex<Vec<Box<Machine>>>,
    /// The one that is lent when no other thread has it.
    first: Mutex<Option<Box<Machine>>>,
}

/// Reads and checks the rules that someone means by a name or a path.
pub fn read_book(host: &Host, game: &str) -> Result<Arc<RuleBook>, Error> {
    let is_path = compile::is_game_file(Path::new(game)) || game.contains(std::path::is_separator);
    let source = match catalogue::game(game).map(|game| game.source()) {
        Some(source) if !is_path => source,
        _ if is_path => compile::read_file(host, Path::new(game)).map_err(Error::new)?,
        _ => {
            let (shown, file) = (text::clipped(&text::printable(game), 60), format!("{game}.game"));
            let problem = Problem::unplaced(format!("there is no game called `{shown}`"));
            if host.files().is_file(Path::new(&file)) {
                return Err(problem.help(format!("for the file, write `{shown}.game`")).into());
            }
            let problem = problem
                .help("`gabata list` shows the built-in games; a file's name ends in `.game`");
            return Err(problem.suggest(game, catalogue::game_names()).into());
        }
    };
    Ok(Arc::new(RuleBook::read(source, host)?))
}

impl Game {
    /// Like [`Game::load`], but the file and its imports are looked for among a host's files.
    pub fn load_from(game: &str, host: &Host) -> Result<Game, Error> {
        Game::with_options(read_book(host, game)?, &[])
    }

    /// Loads a game from the text of a file. It can import only what is built in.
    pub fn from_text(rules: &str) -> Result<Game, Error> {
        if rules.len() > LARGEST_FILE {
            return Err(Error::new(format!(
                "the rules are larger than the limit of {} KB",
                LARGEST_FILE / 1024
            )));
        }
        let source = SourceFile::typed("rules.game", rules);
        Game::with_options(
            Arc::new(RuleBook::read(source, &Host::new(MemoryFiles::default()))?),
            &[],
        )
    }

    /// The same game with one option changed, as `--set NAME=VALUE` would.
    pub fn with_option(&self, name: &str, value: &str) -> Result<Game, Error> {
        let (book, mut settings) = (self.book(), self.settings().clone());
        book.set(&mut settings, name, value)?;
        Game::new(book.clone(), settings)
    }

    /// The game's proper name.
    pub fn title(&self) -> &str {
        &self.0.book.title
    }

    /// The players' names. Players are numbered by their place here, from 0.
    pub fn players(&self) -> &[String] {
        &self.board().players
    }

    /// Sets the game up, and runs to the first move or throw.
    pub fn start(&self) -> Result<Play, Error> {
        Play::new(self.clone(), None)
    }
}

impl Game {
    pub(crate) fn new(book: Arc<RuleBook>, settings: Settings) -> Result<Game, Error> {
        let traced =
            compile::compile(&book, &settings, Mode::Traced).map_err(|it| book.problems(it))?;
        Ok(Game::of(book, settings, Arc::new(traced), Mode::Optimised))
    }

    /// The same game, whose states keep all that an observation shows.
    pub(crate) fn observed(&self) -> Game {
        Game::of(
            self.book().clone(),
            self.settings().clone(),
            self.traced().clone(),
            Mode::Observed,
        )
    }

    fn of(book: Arc<RuleBook>, settings: Settings, traced: Arc<Program>, mode: Mode) -> Game {
        let (optimised, pictures, invariants) = Default::default();
        Game(Arc::new(Compiled {
            book,
            settings,
            traced,
            mode,
            optimised,
            pictures,
            invariants,
            background: OnceLock::new(),
            idle: Mutex::default(),
            first: Mutex::default(),
        }))
    }

    /// `options` are names and values as they are typed.
    pub(crate) fn with_options(
        book: Arc<RuleBook>,
        options: &[(String, String)],
    ) -> Result<Game, Error> {
        let mut settings = book.defaults();
        for (name, value) in options {
            book.set(&mut settings, name, value)?;
        }
        Game::new(book, settings)
    }

    pub(crate) fn book(&self) -> &Arc<RuleBook> {
        &self.0.book
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// Every option's name and value, as they are typed.
    pub fn options(&self) -> Vec<(String, String)> {
        let options = self.0.book.options.iter().zip(&self.0.settings.0);
        options.map(|(option, &value)| (option.name.text.clone(), option.written(value))).collect()
    }

    /// Those of them that differ from the game's defaults.
    pub(crate) fn unusual_options(&self) -> Vec<(String, String)> {
        self.0.book.unusual(&self.0.settings)
    }

    /// A player by name, whatever its case and accents, or by place in the order of play, from 1.
    pub(crate) fn player_called(&self, typed: &str) -> Result<usize, Error> {
        let (players, tidied, folded) = (self.players(), text::tidy(typed), text::folded(typed));
        let exactly = players.iter().position(|name| *name == tidied);
        let loosely = || players.iter().position(|name| text::folded(name) == folded);
        let by_place = || {
            text::plain_digits(typed)
                .parse::<usize>()
                .ok()?
                .checked_sub(1)
                .filter(|&it| it < players.len())
        };
        exactly.or_else(loosely).or_else(by_place).ok_or_else(|| {
            let problem =
                Problem::unplaced(format!("there is no player called {}", text::quoted(typed)));
            problem.help(format!("the players are {}", listed(players, "and"))).into()
        })
    }

    pub(crate) fn board(&self) -> &Arc<Board> {
        &self.0.traced.board
    }

    /// The program that explains itself, which a [`Play`] runs.
    pub(crate) fn traced(&self) -> &Arc<Program> {
        &self.0.traced
    }

    /// The program for search and simulation. It is compiled when first asked for.
    pub(crate) fn optimised(&self) -> Result<Arc<Program>, Error> {
        self.0.optimised.get_or_init(|| self.compiled(self.0.mode)).clone()
    }

    /// Lends a machine that runs the optimised `program`. A machine is large, so states share a few.
    pub(super) fn with_machine<T>(
        &self,
        program: &Arc<Program>,
        work: impl FnOnce(&mut Machine) -> T,
    ) -> T {
        let new = || Box::new(Machine::new(program.clone()));
        if let Ok(mut first) = self.0.first.try_lock() {
            return work(first.get_or_insert_with(new));
        }
        let idle = || self.0.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut machine = spare.unwrap_or_else(new);
        let done = work(&mut machine);
        idle().push(machine);
        done
    }

    pub(crate) fn compiled(&self, mode: Mode) -> Result<Arc<Program>, Error> {
        let program = compile::compile(self.book(), self.settings(), mode);
        program.map(Arc::new).map_err(|problems| self.error(problems))
    }

    pub(crate) fn error(&self, problems: Vec<Problem>) -> Error {
        self.book().problems(problems).into()
    }

    /// A fault of one of this game's programs, at its line.
    pub(crate) fn fault(&self, program: &Program, fault: &Fault) -> Error {
        self.error(vec![self.book().explain_fault(program, fault)])
    }

    /// Compiles a question, for this game's rule book or one with an expression added.
    pub(crate) fn query(&self, book: &RuleBook, query: Query) -> Result<Arc<Program>, Error> {
        let program = compile::compile_query(book, self.settings(), self.board(), query);
        program.map(Arc::new).map_err(|problems| book.problems(problems).into())
    }

    /// The position after the set-up: as the first turn begins, or at the set-up's first pause.
    pub(crate) fn first_position(&self) -> Result<Position, Error> {
        let mut machine = Machine::new(self.traced().clone());
        machine.trace().listening = true;
        let started = machine.start();
        let events = machine.trace().take_events();
        let first = events
            .into_iter()
            .find(|event| self.traced().notes[event.note].kind == NoteKind::TurnBegins);
        match (first.and_then(|event| event.position), started) {
            (Some(position), _) => Ok(position),
            (None, Ok(())) => Ok(machine.position()),
            (None, Err(fault)) => Err(self.fault(self.traced(), &fault)),
        }
    }

    pub(crate) fn background(&self) -> Result<&Background, Error> {
        self.0.background.get_or_init(|| Background::of(self)).as_ref().map_err(Error::clone)
    }

    /// What the game's `picture` draws for a position. The events refer to the program given.
    pub(crate) fn picture(
        &self,
        position: &Position,
        is_figure: bool,
    ) -> Result<(Arc<Program>, Vec<Event>), Error> {
        let program = self.0.pictures[usize::from(is_figure)]
            .get_or_init(|| self.query(self.book(), Query::Picture { is_figure }))
            .clone()?;
        let (_, events) = listen(self.book(), &program, position, &Type::Number)?;
        Ok((program, events))
    }

    /// Fails, at the invariant's line, if a position breaks one.
    pub(crate) fn check_invariants(&self, position: &Position) -> Result<(), Error> {
        if self.book().invariants.is_empty() {
            return Ok(());
        }
        let program =
            self.0.invariants.get_or_init(|| self.query(self.book(), Query::Invariants)).clone()?;
        let (holds, events) = listen(self.book(), &program, position, &Type::Truth)?;
        let broken =
            events.iter().rfind(|event| program.notes[event.note].kind == NoteKind::Refused);
        let Some(event) = broken.filter(|_| holds == Datum::Truth(false)) else { return Ok(()) };
        let span = program.origins[program.notes[event.note].origin as usize].span;
        let problem = Problem::new(span, wording::event(&program, event).unwrap_or_default());
        Err(self.error(vec![problem.label("this invariant does not hold")]))
    }

    /// The value of a definition of `book` in a position, as a player would mean it, and in words.
    pub(crate) fn value_of(
        &self,
        book: &RuleBook,
        rule: RuleId,
        position: &Position,
        player: usize,
    ) -> Result<(Datum, String), Error> {
        let program = self.query(book, Query::Value { rule, player })?;
        let (value, _) = listen(book, &program, position, &book.rules[rule].result)?;
        let words = wording::value(&program, player, &value);
        Ok((value, words))
    }

    /// The same for an expression that someone has typed.
    pub(crate) fn evaluate(
        &self,
        expression: &str,
        position: &Position,
        player: usize,
    ) -> Result<(Datum, String), Error> {
        let (book, rule) = self.book().with_expression(expression, self.book().root)?;
        self.value_of(&book, rule, position, player)
    }
}

fn listen(
    book: &RuleBook,
    program: &Arc<Program>,
    position: &Position,
    ty: &Type,
) -> Result<(Datum, Vec<Event>), Error> {
    let mut machine = Machine::new(program.clone());
    machine.trace().listening = true;
    let answer = machine.answer(position, ty);
    let answer =
        answer.map_err(|fault| book.problems(vec![book.explain_fault(program, &fault)]))?;
    Ok((answer, machine.trace().take_events()))
}

impl fmt::Debug for Game {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Game")
            .field("title", &self.title())
            .field("options", &self.options())
            .finish()
    }
}

/// Two games are equal if they have the same text and the same options, however they were loaded.
impl PartialEq for Game {
    fn eq(&self, other: &Game) -> bool {
        let texts = |game: &Game| {
            game.book().sources.files.iter().map(|it| it.text.clone()).collect::<Vec<_>>()
        };
        self.settings() == other.settings()
            && (Arc::ptr_eq(self.book(), other.book()) || texts(self) == texts(other))
    }
}

impl Eq for Game {}
