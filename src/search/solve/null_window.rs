//! The test at the heart of solving without chance: can the first player get at least so much?
//!
//! This is fail-soft alpha-beta with a null window, to the end of the game. All the moves of a
//! position are made before any is searched, so that the table can settle the test at once
//! (enhanced transposition cut-offs) and the most promising can go first.
//!
//! Several threads run the same test. At a hard position each puts off the moves that another is
//! searching, but joins in on a first move that may settle the test (the method known as ABDADA).

use super::{
    Halt,
    line::{Child, Next, Search},
    ordering::{HARD, bring_forward},
    table::{Known, UNBOUNDED},
};
use crate::machine::Phase;

/// Circles are looked for from this depth on; a search that goes round one soon gets here.
const DEEP: usize = 128;

impl Search<'_> {
    /// Tests the machine's position. It is overdue after so many positions.
    pub fn test(&mut self, target: i64, positions: u64) -> Result<i64, Halt> {
        if self.machine.phase() == Phase::Over {
            return self.payoff();
        }
        self.due = positions;
        let root = self.glimpse(0);
        let root = self.keep(root);
        self.children.push(root);
        Ok(root.banked + self.search(root, target - root.banked, 0)?)
    }

    pub fn favourite(&mut self) -> Option<usize> {
        let here = self.glimpse(0);
        let key = self.keep(here).key;
        self.shared.table.get(key).best.filter(|&step| step < self.machine.count())
    }

    fn hard(&self) -> u32 {
        HARD[usize::from(self.guide.is_some())]
    }

    fn search(&mut self, node: Child, target: i64, depth: usize) -> Result<i64, Halt> {
        let mut known = self.known(&node);
        if known.least >= target {
            return Ok(known.least);
        }
        if known.most < target {
            return Ok(known.most);
        }
        let (before, first, due) = (self.positions, self.children.len(), self.due);
        (self.positions, self.deepest) = (before + 1, self.deepest.max(depth));
        self.tick(node.moves as u64)?;
        let (value, step) = loop {
            if self.positions > due {
                return Err(Halt::Overdue);
            }
            let found = if depth < DEEP {
                self.due = due.min(self.positions + (1 << (known.work + 1).max(self.hard())));
                self.try_moves(&node, &mut known, target, depth)
            } else {
                self.try_deep_moves(&node, &mut known, target, depth)
            };
            self.due = due;
            self.children.truncate(first);
            known.work = known.work.max((self.positions - before).ilog2() + 1);
            match found {
                Err(Halt::Overdue) => self.shared.table.put(node.key, known),
                found => break found?,
            }
            // This position itself took too long, so its favourite is not to be trusted.
            if self.positions <= due {
                known.best = None;
            }
        };
        *(if value >= target { &mut known.least } else { &mut known.most }) = value;
        if (value >= target) == (node.player == 0) {
            known.best = Some(step);
        }
        self.shared.table.put(node.key, known);
        Ok(value)
    }

    #[cold]
    fn try_deep_moves(
        &mut self,
        node: &Child,
        known: &mut Known,
        target: i64,
        depth: usize,
    ) -> Result<(i64, usize), Halt> {
        let moment = (node.key, self.states[node.state].history_key());
        if !self.deep_line.insert(moment) {
            return Err(Halt::Circle);
        }
        let found =
            stacker::maybe_grow(128 << 10, 2 << 20, || self.try_moves(node, known, target, depth));
        self.deep_line.remove(&moment);
        found
    }

    /// Gives a bound, and the step behind it. Within, values are those of the player to move.
    fn try_moves(
        &mut self,
        node: &Child,
        known: &mut Known,
        target: i64,
        depth: usize,
    ) -> Result<(i64, usize), Halt> {
        let (sign, enough) = if node.player == 0 { (1, target) } else { (-1, 1 - target) };
        let (first, mut best) = (self.children.len(), (-UNBOUNDED, 0));
        for step in (0..node.moves).rev() {
            match self.after(node, step)? {
                Next::Settled(value) => best = best.max((sign * value, step)),
                Next::Open(child) => {
                    best = best.max((sign * child.banked - child.reach, step));
                    let child = self.keep(child);
                    self.children.push(child);
                }
            }
            if best.0 >= enough {
                return Ok((sign * best.0, best.1));
            }
        }
        // Asked for together, their waits overlap.
        self.children[first..].iter().for_each(|child| self.shared.table.fetch(child.key));
        // And the guide is asked meanwhile.
        for at in first..self.children.len() {
            self.children[at].guess = self.guess_at(&self.children[at]);
        }
        // The states of all the children stay taken, so those that are settled are only moved aside.
        let (mut at, mut end) = (first, self.children.len());
        while at < end {
            let child = &self.children[at];
            let after = self.known(child);
            let (least, most) =
                if sign > 0 { (after.least, after.most) } else { (-after.most, -after.least) };
            if sign * child.banked + least >= enough {
                return Ok((child.banked + sign * least, child.step));
            }
            if sign * child.banked + most < enough {
                best = best.max((sign * child.banked + most, child.step));
                end -= 1;
                self.children.swap(at, end);
                continue;
            }
            self.children[at].is_known = after.work > 0;
            at += 1;
        }
        for at in (first..end).filter(|_| end > first + 1) {
            let child = &self.children[at];
            self.children[at].promise = if known.best == Some(child.step) {
                f32::MAX
            } else {
                self.at_a_glance(node, child, enough)
            };
        }
        let is_hard = known.work >= self.hard() && depth < DEEP && end > first + 1;
        // In a large game a favourite is trusted, so that threads agree on it.
        let has_favourite = || self.children[first..end].iter().any(|it| it.promise == f32::MAX);
        if is_hard && !(self.shared.is_large && has_favourite()) {
            self.look_ahead(node, first..end, known.work, enough)?;
            bring_forward(&mut self.children[first..end]);
            known.best = Some(self.children[first].step);
            self.shared.table.put(node.key, *known);
        }
        let mut at = first;
        while at < end && best.0 < enough {
            bring_forward(&mut self.children[at..end]);
            let child = self.children[at];
            let is_busy = is_hard && child.promise > f32::MIN && self.shared.is_busy(child.key);
            if is_busy && (at > first || self.seems_lost(node, &child, enough)) {
                self.children[at].promise = f32::MIN;
                continue;
            }
            let mark = |search: &Self, is_busy| {
                is_hard.then(|| search.shared.set_busy(child.key, is_busy))
            };
            mark(self, true);
            let value = self.search(child, target - child.banked, depth + 1);
            mark(self, false);
            best = best.max((sign * (child.banked + value?), child.step));
            at += 1;
        }
        Ok((sign * best.0, best.1))
    }
}
