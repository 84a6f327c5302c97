//! One game being played: its steps so far, and what may come next.

use std::{collections::HashSet, fmt, sync::Arc};

use super::{
    Error, Game, Told, Voice,
    moments::{Moment, Moments},
    telling, wording,
};
use crate::{
    machine::{
        Cause, Datum, Detail, Event, Fault, Machine, NoteKind, Phase, Position, RuleId, SavedState,
        Template, Trace, labels,
    },
    syntax::Problem,
};

/// Beside the latest, only so many first steps keep what they said, for the `then` of a position.
const MOST_TOLD: usize = 1_000;
const MOST_DOUBTS: usize = 20;
/// Every step is kept, to be taken back and written down.
const MOST_STEPS: usize = 200_000;

/// A game in progress. A step is a move or a throw, and is named by its label.
#[derive(Clone)]
pub struct Play {
    game: Game,
    machine: Machine,
    /// Where play began, if not from the set-up.
    start: Option<Position>,
    /// What the set-up said.
    opening: Vec<Told>,
    steps: Vec<Step>,
    /// One for the start, and one after each step.
    moments: Moments,
    legal: Vec<String>,
    prompt: Option<String>,
    /// What the rules said last, on the way here, is still to be played.
    to_play: Vec<i32>,
    /// What the rules said while they gathered the present choice.
    pub(super) choice_events: Vec<Event>,
    outcome: Option<Outcome>,
    /// A warning for each `assume` that has not held, at the author's line.
    doubts: Vec<Problem>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub label: String,
    /// Its index among the steps that were legal.
    pub index: usize,
    pub player: usize,
    pub is_throw: bool,
    pub told: Vec<Told>,
    /// The label in parts, if it names any site.
    pub parts: Option<Arc<(Template, Vec<Datum>)>>,
}

impl Step {
    /// The same with other things told.
    pub fn telling(&self, told: Vec<Told>) -> Step {
        Step { label: self.label.clone(), told, parts: self.parts.clone(), ..*self }
    }

    /// The sites in its label.
    pub fn sites(&self) -> Vec<usize> {
        self.parts.iter().flat_map(|parts| &parts.1).flat_map(Datum::sites).collect()
    }

    /// Its label with the sites that players share in a viewer's numbers.
    pub fn label_for(&self, game: &Game, viewer: usize) -> String {
        let Some((template, values)) = self.parts.as_deref() else { return self.label.clone() };
        let board = game.board();
        let word = |value: &Datum| {
            let is_shared = matches!(*value, Datum::Site(site) if board.sites[site].owner.is_none() && board.number(viewer, site).is_some());
            labels::in_label(game.traced(), if is_shared { viewer } else { self.player }, value)
        };
        labels::one_word(&labels::fill(template, values, word))
    }
}

/// The beginning of the turn in progress.
pub struct TurnStart<'p> {
    /// Nothing while the set-up is still going on.
    pub position: Option<&'p Position>,
    pub steps_since: &'p [Step],
    /// Whether the turn has gone as it has because a position came up again.
    pub saw_repeat: bool,
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The winners, by number. None is a draw, or a lost game for one player.
    pub winners: Vec<usize>,
    /// Each player's score, if the game keeps scores and was played out.
    pub scores: Option<Vec<i64>>,
    /// The rules' own words for the ending, if they have any.
    pub reason: Option<String>,
    pub(crate) rule: RuleId,
}

impl Play {
    /// The game being played.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// What the game is waiting for.
    pub fn phase(&self) -> Phase {
        self.machine.phase()
    }

    /// Who is to choose or throw, counted from 0. Once the game is over, whose turn it was.
    pub fn player(&self) -> usize {
        self.machine.player()
    }

    /// The labels of the legal moves, or of the ways the throw can fall.
    pub fn legal(&self) -> &[String] {
        &self.legal
    }

    /// How likely each of [`Play::legal`] is, as whole-number weights. Every move weighs 1.
    pub fn odds(&self) -> Vec<u32> {
        (0..self.legal.len()).map(|step| self.machine.weight(step)).collect()
    }

    /// Takes a step. After an error the game is as it was.
    pub fn apply(&mut self, label: &str) -> Result<(), Error> {
        match self.legal.iter().position(|legal| legal == label) {
            Some(index) => self.take(index),
            None => Err(self.refuse(label)),
        }
    }

    /// Takes back one step, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.steps.len().checked_sub(1).is_some_and(|steps| self.rewind(steps).is_ok())
    }

    /// The result, once the game is over.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// For each player, the count on each of that player's sites.
    pub fn board(&self) -> Vec<Vec<i64>> {
        self.position().rows(self.game.board(), &self.game.board().recorded)
    }
}

impl Play {
    /// Starts from the set-up, or at the beginning of the mover's turn in a position.
    pub(crate) fn new(game: Game, start: Option<Position>) -> Result<Play, Error> {
        let mut machine = Machine::new(game.traced().clone());
        machine.trace().listening = true;
        start.iter().try_for_each(|position| game.check_invariants(position))?;
        let (opening, steps, moments, legal, choice_events) = Default::default();
        let mut play = Play {
            game,
            machine,
            start,
            opening,
            steps,
            moments,
            legal,
            prompt: None,
            to_play: Vec::new(),
            choice_events,
            outcome: None,
            doubts: Vec::new(),
        };
        play.begin()?;
        Ok(play)
    }

    fn begin(&mut self) -> Result<(), Error> {
        self.steps.clear();
        self.moments = Moments::default();
        let ran = match &self.start {
            Some(position) => self.machine.start_from(position),
            None => self.machine.start(),
        };
        self.opening = self.arrive(ran)?;
        Ok(())
    }

    /// Takes the legal step with this index.
    pub(crate) fn take(&mut self, index: usize) -> Result<(), Error> {
        check_length(self.steps.len())?;
        let taken = self.advance(index);
        if taken.is_err() {
            self.rewind(self.steps.len())?;
        }
        taken
    }

    fn advance(&mut self, index: usize) -> Result<(), Error> {
        let (label, player, is_throw) =
            (self.machine.label(index), self.player(), self.phase() == Phase::Throw);
        let parts = self
            .machine
            .label_parts(index)
            .filter(|(_, values)| values.iter().any(|it| !it.sites().is_empty()));
        let parts = parts.map(|(template, values)| Arc::new((template.clone(), values)));
        let ran = self.machine.step(index);
        let told = self.arrive(ran)?;
        let is_kept = self.steps.len() <= MOST_TOLD;
        if let Some(before) = self.steps.last_mut() {
            before.told.retain(|told| is_kept && told.voice != Voice::Detail);
            before.told.iter_mut().for_each(|told| told.position = None);
            before.told.shrink_to_fit();
        }
        self.steps.push(Step { label, index, player, is_throw, told, parts });
        Ok(())
    }

    /// Goes back to when `steps` steps had been taken. The last of them is run again, which brings
    /// back all that it said.
    pub(crate) fn rewind(&mut self, steps: usize) -> Result<(), Error> {
        let Some(last) = steps.min(self.steps.len()).checked_sub(1) else { return self.begin() };
        let Some(state) = self.moments.go_back(last) else {
            let again: Vec<usize> = self.steps[..=last].iter().map(|step| step.index).collect();
            self.begin()?;
            return again.into_iter().try_for_each(|index| self.advance(index));
        };
        self.machine.load(state);
        let index = self.steps[last].index;
        self.steps.truncate(last);
        self.advance(index)
    }

    /// Takes stock after the machine has run, and gives what was said on the way.
    fn arrive(&mut self, ran: Result<(), Fault>) -> Result<Vec<Told>, Error> {
        let (game, mut events) = (self.game.clone(), self.machine.trace().take_events());
        let program = game.traced();
        ran.map_err(|fault| game.fault(program, &fault))?;
        let told = telling::all_told(game.book(), program, &mut events);
        let kind = |event: &Event| program.notes[event.note].kind;
        for event in events.iter().filter(|event| kind(event) == NoteKind::Doubt).take(MOST_DOUBTS)
        {
            let doubt = Problem::notice(wording::event(program, event).unwrap_or_default());
            let doubt = game.book().blame_at(doubt, program, program.notes[event.note].origin);
            if self.doubts.len() < MOST_DOUBTS
                && self.doubts.iter().all(|known| known.span != doubt.span)
            {
                self.doubts.push(doubt);
            }
        }
        let latest = |wanted| events.iter().rposition(|event| kind(event) == wanted);
        let (turn, choice) = (latest(NoteKind::TurnBegins), latest(NoteKind::Choosing));
        let is_repeat =
            |event: &Event| kind(event) == NoteKind::Seen && event.values == [Datum::Truth(true)];
        let saw_repeat = events[turn.unwrap_or(0)..].iter().any(is_repeat);
        let left =
            latest(NoteKind::ToPlay).filter(|&at| Some(at) > turn && self.phase() == Phase::Move);
        self.to_play =
            left.iter().flat_map(|&at| events[at].values[0].items()).map(Datum::raw).collect();
        let turn_began = turn.and_then(|at| events[at].position.take());
        self.choice_events = events
            .split_off(choice.filter(|_| self.phase() == Phase::Move).unwrap_or(events.len()));
        let prompt = self.choice_events.iter().find(|event| kind(event) == NoteKind::Prompt);
        self.prompt = prompt.and_then(|event| wording::event(program, event));
        self.legal = self.labels()?;
        self.outcome = self.result(&told)?;
        self.moments.push(Moment { state: self.machine.state(), turn_began, saw_repeat });
        Ok(told)
    }

    /// The machine has checked the labels of a choice, but not those of a throw.
    fn labels(&self) -> Result<Vec<String>, Error> {
        let (labels, mut known) = (self.machine.labels(), HashSet::new());
        let (Some(twice), Some(pause)) =
            (labels.iter().find(|label| !known.insert(*label)), self.machine.pause())
        else {
            return Ok(labels);
        };
        let fault = Fault {
            cause: Cause::SameLabel,
            origins: vec![pause.origin],
            detail: Some(Detail::SharedLabel(twice.clone())),
        };
        Err(self.game.fault(self.game.traced(), &fault))
    }

    fn result(&mut self, told: &[Told]) -> Result<Option<Outcome>, Error> {
        let (game, machine) = (&self.game, &mut self.machine);
        let Some((_, ending)) = machine.ending() else { return Ok(None) };
        let (rule, _) = game.book().rule_behind(game.traced(), ending.origin);
        let players = 0..game.players().len();
        let winners =
            players.clone().filter(|player| machine.winners() >> player & 1 == 1).collect();
        let scores: Result<Option<Vec<i32>>, Fault> =
            players.map(|player| machine.score(player)).collect();
        machine.trace().take_events();
        let scores = scores.map_err(|fault| game.fault(game.traced(), &fault))?;
        let reason =
            told.last().filter(|told| told.voice == Voice::Ending).map(|told| told.text.clone());
        Ok(Some(Outcome {
            winners,
            scores: scores.map(|it| it.into_iter().map(i64::from).collect()),
            reason,
            rule,
        }))
    }

    pub(crate) fn position(&self) -> Position {
        self.machine.position()
    }

    pub(crate) fn machine(&self) -> &Machine {
        &self.machine
    }

    /// Which rules have fired and which points have been reached, in all that has been run.
    pub(crate) fn trace(&mut self) -> &mut Trace {
        self.machine.trace()
    }

    pub(crate) fn started_from(&self) -> Option<&Position> {
        self.start.as_ref()
    }

    pub(crate) fn doubts(&self) -> &[Problem] {
        &self.doubts
    }

    pub(crate) fn opening(&self) -> &[Told] {
        &self.opening
    }

    pub(crate) fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// What the present choice asks, in the rules' words.
    pub(crate) fn prompt(&self) -> Option<&str> {
        self.prompt.as_deref()
    }

    pub(crate) fn to_play(&self) -> &[i32] {
        &self.to_play
    }

    /// The sites in the label of a legal step.
    pub(crate) fn sites_named(&self, index: usize) -> Vec<usize> {
        self.machine
            .label_parts(index)
            .iter()
            .flat_map(|(_, values)| values)
            .flat_map(Datum::sites)
            .collect()
    }

    pub(crate) fn turn_start(&self) -> TurnStart<'_> {
        let (at, since) = self.moments.this_turn();
        TurnStart {
            position: since[0].turn_began.as_ref(),
            steps_since: &self.steps[at..],
            saw_repeat: since.iter().any(|moment| moment.saw_repeat),
        }
    }

    /// The present moment of the traced program.
    pub(crate) fn saved(&self) -> &SavedState {
        self.moments.latest()
    }
}

/// Refuses another step in a game that has had so many.
pub(super) fn check_length(steps: usize) -> Result<(), Error> {
    if steps < MOST_STEPS {
        Ok(())
    } else {
        Err(Error::new("a game has at most 200,000 moves and throws"))
    }
}

impl fmt::Debug for Play {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let steps: Vec<&str> = self.steps.iter().map(|step| step.label.as_str()).collect();
        out.debug_struct("Play").field("game", &self.game).field("steps", &steps).finish()
    }
}
