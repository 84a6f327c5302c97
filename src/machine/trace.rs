//! What a listener hears from a traced program.

use std::collections::BTreeMap;

use super::{
    Cause, Datum, FIRST_CELL, Lists, NoteKind, Position, Program, RuleId, SLOTS, Watch,
    memory::read_position, stack::Stack,
};

/// The most words that the events of one step may take. Beyond half of it the boards and the
/// reasons are dropped, and beyond all of it everything that is only told.
const ROOM: usize = 8 << 20;

#[derive(Clone, Debug)]
pub struct Event {
    /// An index into the program's notes.
    pub note: usize,
    pub values: Vec<Datum>,
    /// The position at that moment, for what is said and for the beginning of a turn.
    pub position: Option<Position>,
}

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub events: Vec<Event>,
    /// Whether to keep events at all.
    pub listening: bool,
    /// For each rule, how many of its calls had an effect or refused a move.
    pub fired: BTreeMap<RuleId, u64>,
    /// Whether each note has been reached.
    pub reached: Vec<bool>,
    pub watch: Option<Watch>,
    /// For each rule, whether its latest call has yet to have an effect.
    waiting: Vec<bool>,
    used: usize,
}

impl Trace {
    pub fn take_events(&mut self) -> Vec<Event> {
        self.used = 0;
        std::mem::take(&mut self.events)
    }

    /// Records a note, takes its values off the stack, and gives the fuel that this cost.
    pub(super) fn record(
        &mut self,
        program: &Program,
        id: usize,
        stack: &mut Stack,
        (slots, lists): (&[i32; SLOTS], &Lists),
    ) -> Result<i64, Cause> {
        let note = &program.notes[id];
        let types = note.extra.iter().chain(note.text.iter().flat_map(|text| &text.types));
        let values = stack.take(types.clone().count());
        let rule = program.origins[note.origin as usize].rule;
        match note.kind {
            NoteKind::Reached { .. } => *grown(&mut self.reached, id) = true,
            NoteKind::Entered => *grown(&mut self.waiting, rule) = true,
            NoteKind::Refused => *self.fired.entry(rule).or_default() += 1,
            _ => {}
        }
        match (&mut self.watch, note.kind) {
            (Some(watch), NoteKind::Acted) => watch.before_acting(
                note.origin,
                values,
                &program.board,
                (&slots[FIRST_CELL..], lists),
            ),
            (Some(watch), NoteKind::Say) => watch.said += 1,
            _ => {}
        }
        let mut callers = 0;
        if matches!(note.kind, NoteKind::Acted | NoteKind::Say | NoteKind::Ending) {
            for origin in program.chain(note.origin) {
                callers += 1;
                if std::mem::take(grown(&mut self.waiting, origin.rule)) {
                    *self.fired.entry(origin.rule).or_default() += 1;
                }
            }
        }
        let (room, with_position) = match note.kind {
            NoteKind::Reached { .. } | NoteKind::Entered | NoteKind::Acted => return Ok(callers),
            NoteKind::TurnBegins | NoteKind::Seen | NoteKind::Choosing => {
                (4 * ROOM, note.kind == NoteKind::TurnBegins)
            }
            NoteKind::Ending | NoteKind::Prompt => (5 * ROOM, true),
            NoteKind::Say => (ROOM, self.used < ROOM / 2),
            kind => (ROOM / 2, kind == NoteKind::Detail),
        };
        if !self.listening || self.used > room {
            // Whole turns that never pause cannot be told in any room.
            return if self.listening && room > ROOM { Err(Cause::Endless) } else { Ok(callers) };
        }
        let weights = values.iter().zip(types.clone());
        let words: i64 = weights.map(|(&it, ty)| lists.weight(it, ty.depth(), ROOM as i64)).sum();
        let board = &program.board;
        let held = board.list_cells.iter().filter(|_| with_position);
        let words = held.fold(words, |sum, &(cell, store)| {
            let (list, depth) = (slots[FIRST_CELL + cell], board.stores[store].ty.depth());
            sum + lists.weight(list, depth, ROOM as i64 - sum)
        });
        if words > ROOM as i64 / 8 {
            return Err(Cause::OutOfMemory);
        }
        let values = values.iter().zip(types).map(|(&value, ty)| lists.decode(value, ty)).collect();
        let position = with_position.then(|| read_position(slots, lists, board));
        let cost = 24 + 8 * words as usize + position.as_ref().map_or(0, |it| it.cells.len());
        self.used += cost;
        self.events.push(Event { note: id, values, position });
        Ok(callers + cost as i64)
    }
}

fn grown(flags: &mut Vec<bool>, at: usize) -> &mut bool {
    if flags.len() <= at {
        flags.resize(at + 1, false);
    }
    &mut flags[at]
}
