//! Calls, look-ahead and the change of turn.

use std::mem::offset_of;

use cranelift_codegen::ir::types::{I32, I64};

use super::{buffers::Run, frame::Buffer, translator::Translator, word::Word};
use crate::machine::{
    DEEPEST_CALL, FIRST_CELL, Instr, LARGEST, Memory, cell,
    execute::TURN_COST,
    memory::{MARKS, STACK_ROOM, supposed_cells},
    slot_of,
};

/// A larger position is copied by the interpreter.
const MOST_SUPPOSED: usize = 256;

impl<'a> Translator<'a> {
    pub fn call(&mut self, instr: Instr) -> Option<()> {
        use Instr::*;
        let program = self.program;
        match instr {
            Call { routine, saved } => {
                let (saved, routine) =
                    (&program.saved[saved as usize], &program.routines[routine as usize]);
                self.spend(routine.len() + saved.len());
                let depth = self.height(Buffer::Calls);
                self.leave_if(depth.outside(DEEPEST_CALL - 1));
                let (room, call) =
                    (self.room(Buffer::Stack, saved.len()), self.room(Buffer::Calls, 1));
                saved
                    .iter()
                    .enumerate()
                    .for_each(|(at, &register)| room.set(at, self.get(register)));
                self.set_height(Buffer::Stack, self.height(Buffer::Stack) + saved.len());
                call.set(0, self.make.number(self.at as i32));
                self.set_height(Buffer::Calls, depth + 1);
                self.pay();
                self.go_to(routine.start);
            }
            Return => self.go_back_to_caller(),
            Suppose => {
                let quads = self.quads()?;
                self.suppose(|it, room| {
                    for quad in 0..quads {
                        room.set(MARKS + 4 * quad, it.get_four(FIRST_CELL / 4 + quad));
                    }
                });
            }
            Restore { keep_lists } => {
                let quads = self.quads()?;
                self.restore(keep_lists, |it, kept| {
                    for quad in 0..quads {
                        it.set_four(FIRST_CELL / 4 + quad, kept.get_four(MARKS + 4 * quad));
                    }
                });
            }
            SupposeFew { cells } => self.suppose(|it, room| {
                for (at, [base, index]) in (MARKS..).step_by(2).zip(cells) {
                    room.set(at, it.base(base) + it.get(index));
                    room.set(at + 1, it.cell(base, index));
                }
            }),
            RestoreFew { keep_lists } => self.restore(keep_lists, |it, kept| {
                for at in (MARKS..).step_by(2).take(4) {
                    it.set_any(kept.get(at), kept.get(at + 1));
                }
            }),
            EndTurn | Begin => self.change_turn(instr == EndTurn),
            _ => return None,
        }
        Some(())
    }

    /// Goes back to whichever call of its routine is the latest.
    fn go_back_to_caller(&mut self) {
        let (program, at) = (self.program, self.at);
        let leads_here = |(call, instr): (usize, &Instr)| match *instr {
            Instr::Call { routine, saved } if program.routines[routine as usize].contains(&at) => {
                Some((call, &program.saved[saved as usize]))
                    .filter(|_| self.sample.is_compiled(call))
            }
            _ => None,
        };
        let mut calls: Vec<_> = program.code.iter().enumerate().filter_map(leads_here).collect();
        calls.sort_by_key(|&(call, _)| std::cmp::Reverse(self.sample.runs[call]));
        let depth = self.height(Buffer::Calls) - 1;
        let latest = self.run(Buffer::Calls, depth, 1).get(0);
        for (call, saved) in calls {
            if !self.has_room() {
                break;
            }
            self.aside(latest.is(call), self.new_block(), |it| {
                let height = it.height(Buffer::Stack) - saved.len();
                let values = it.run(Buffer::Stack, height, saved.len());
                saved
                    .iter()
                    .enumerate()
                    .for_each(|(at, &register)| it.set(register, values.get(at)));
                it.set_height(Buffer::Stack, height);
                it.set_height(Buffer::Calls, depth);
                it.go_to(call + 1);
            });
        }
        self.leave();
    }

    fn history_mark(&self) -> [Word<'a>; 2] {
        [offset_of!(Memory, history.length), offset_of!(Memory, history.floor)]
            .map(|offset| self.memory.load(I32, offset))
    }

    /// How many vectors the position fills, unless it is too large.
    fn quads(&self) -> Option<usize> {
        Some(supposed_cells(&self.program.board) / 4).filter(|&quads| 4 * quads <= MOST_SUPPOSED)
    }

    /// `keep` writes the cells, after the marks.
    fn suppose(&mut self, keep: impl FnOnce(&Self, Run<'a>)) {
        let (board, height) = (&self.program.board, self.height(Buffer::Supposed));
        let size = MARKS + supposed_cells(board);
        self.spend(board.cells / 4);
        self.leave_if(height.outside(STACK_ROOM - 1));
        let room = self.room(Buffer::Supposed, size);
        let [length, floor] = self.history_mark();
        let marks = [length, floor, self.height(Buffer::Lists).to(I32)];
        marks.into_iter().enumerate().for_each(|(at, mark)| room.set(at, mark));
        keep(self, room);
        self.set_height(Buffer::Supposed, height + size);
    }

    fn restore(&mut self, keep_lists: bool, put_back: impl FnOnce(&Self, Run<'a>)) {
        let size = MARKS + supposed_cells(&self.program.board);
        let height = self.height(Buffer::Supposed) - size;
        let kept = self.run(Buffer::Supposed, height, size);
        let go_back = |it: &mut Self| {
            put_back(it, kept);
            if !keep_lists {
                it.set_height(Buffer::Lists, kept.get(2).to(I64));
            }
            it.set_height(Buffer::Supposed, height);
        };
        if self.remembers {
            let [length, floor] = self.history_mark();
            self.interpret_if(length.is_not(kept.get(0)) | floor.is_not(kept.get(1)), go_back);
        } else {
            go_back(self);
        }
    }

    fn change_turn(&mut self, counts_turn: bool) {
        let (program, next) = (self.program, self.get(slot_of(cell::NEXT_PLAYER)));
        let turns = &program.entries.turn;
        let mover = turns.iter().position(|turn| turn.contains(&self.at));
        // The next in order is the likeliest.
        for player in (1..=turns.len())
            .map(|ahead| mover.map_or(ahead - 1, |mover| mover + ahead) % turns.len())
        {
            self.aside(next.is(player), self.new_block(), |it| {
                it.spend(turns[player].len() + TURN_COST);
                it.pay();
                if counts_turn {
                    let own =
                        mover.map_or_else(|| it.get(slot_of(cell::MOVER)), |mover| it.base(mover));
                    let all = it.make.number(0);
                    for (first, index) in [(cell::TURNS, all), (cell::OWN_TURNS, own)] {
                        let base = it.base(slot_of(first));
                        it.set_at(base, index, (it.get_at(base, index) + 1).least(LARGEST));
                    }
                }
                let following = (player + 1) % turns.len();
                it.set(slot_of(cell::MOVER), it.make.number(player as i32));
                it.set(slot_of(cell::NEXT_PLAYER), it.make.number(following as i32));
                if program.board.list_cells.is_empty() {
                    it.set_height(
                        Buffer::Lists,
                        it.memory.load(I64, offset_of!(Memory, lists.floor)),
                    );
                }
                it.go_to(turns[player].start);
            });
        }
        self.leave();
    }
}
