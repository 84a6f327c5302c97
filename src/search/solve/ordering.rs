//! Which move the solver tries first. This decides how long a proof takes, and never its answer.
//!
//! Most positions are ordered at a glance. One that has turned out to be hard is worth more care:
//! its search is broken off, and its moves are ranked by a look ahead of a fraction of that effort.

use std::ops::Range;

use super::{
    Halt,
    line::{Child, Next, Search},
    prover::Goal,
    table::UNBOUNDED,
};

/// A position is hard once the count of those searched below it has this many bits: in a small game,
/// and in a large one, where a guide orders well at a glance.
pub const HARD: [u32; 2] = [10, 11];
/// The look ahead takes one step for so many positions searched.
const THRIFT: u64 = 16;
/// In half moves, as an extra turn costs half.
const FURTHEST: i32 = 64;
/// It values a move only roughly if that is worse than the best by more than this.
const NEAR: f32 = 4.0;
const HIGHEST: f32 = UNBOUNDED as f32;

/// Gains, extra turns and few replies make for short proofs.
#[inline]
fn unguided(node: &Child, child: &Child) -> f32 {
    let turn = if child.player == node.player { 32 } else { -3 * child.moves as i64 };
    (2 * node.sign() * child.lead + turn) as f32
}

/// `spare` is by how much the move is thought to pass the test. Once that is plenty, it matters more
/// to finish soon. Leaning always to the same end of the row leads more often to known positions.
/// The weights were fitted to the work of solving middle games of Kalah.
#[inline]
fn guided(node: &Child, child: &Child, spare: f32) -> f32 {
    let safety = 1.2 * spare + 0.8 * spare.min(4.0) + 0.75 * spare.min(-1.0);
    let moves = child.moves as f32;
    let turn = if child.player == node.player { 4.0 + 0.35 * moves } else { -1.5 * moves };
    let place = 10.0 * child.step as f32 / (node.moves + 1) as f32;
    safety + 3.0 * (node.sign() * child.lead) as f32 + turn + place
}

/// Puts the most promising first. Often no other is needed, so they are not sorted. Ties always
/// go the same way, which leads more often to known positions.
#[inline]
pub fn bring_forward(children: &mut [Child]) {
    let rank = |child: &Child| (child.promise, child.step);
    let better = |best: usize, at: usize| {
        if rank(&children[at]) > rank(&children[best]) { at } else { best }
    };
    let best = (1..children.len()).fold(0, better);
    if best > 0 {
        children.swap(0, best);
    }
}

impl Search<'_> {
    #[inline]
    pub fn guess_at(&self, child: &Child) -> f32 {
        child.guessed(self.guide, self.cells_of(child))
    }

    /// `enough` is what the player to move needs.
    #[inline]
    pub fn at_a_glance(&self, node: &Child, child: &Child, enough: i64) -> f32 {
        if self.guide.is_none() {
            return unguided(node, child);
        }
        let spare = node.sign() as f32 * child.guess - enough as f32;
        guided(node, child, spare) + if child.is_known { 3.0 } else { 0.0 }
    }

    /// Whether even the most promising move is thought to fall well short, so that all will be needed.
    pub fn seems_lost(&self, node: &Child, first: &Child, enough: i64) -> bool {
        self.guide.is_some() && node.sign() as f32 * first.guess < enough as f32 - NEAR / 2.0
    }

    /// Gives some of the children their promise by iterative alpha-beta.
    pub fn look_ahead(
        &mut self,
        node: &Child,
        moves: Range<usize>,
        work: u32,
        enough: i64,
    ) -> Result<(), Halt> {
        let (last, mut steps) = (self.children.len(), (1 << work) / THRIFT);
        // Without a guide a lead swings from move to move, so only like depths are compared.
        let (least, stride, near) = if self.guide.is_some() { (1, 1, NEAR) } else { (0, 2, 1.0) };
        for depth in (least..FURTHEST).step_by(stride) {
            self.children[moves.clone()].sort_by(|a, b| b.promise.total_cmp(&a.promise));
            let (mut values, mut best) = (Vec::new(), -HIGHEST);
            for at in moves.clone() {
                let (child, window) = (self.children[at], [best - near, HIGHEST]);
                let Some(value) = self.guess_after(node, child, depth, window, &mut steps)? else {
                    self.children.truncate(last);
                    return Ok(());
                };
                values.push(value);
                best = best.max(value);
            }
            for (child, value) in self.children[moves.clone()].iter_mut().zip(values) {
                let brevity =
                    self.guide.map_or(0.0, |_| guided(node, child, value - enough as f32));
                child.promise = 2.0 * value + brevity;
            }
        }
        Ok(())
    }

    /// What a move is worth to the player who makes it, or nothing if the steps run out.
    fn guess_after(
        &mut self,
        node: &Child,
        child: Child,
        depth: i32,
        window: [f32; 2],
        steps: &mut u64,
    ) -> Result<Option<f32>, Halt> {
        let (sign, banked) = (node.sign() as f32, child.banked as f32);
        if depth <= 0 {
            return Ok(Some(sign * self.guess_at(&child)));
        }
        let [a, b] = window.map(|bound| child.sign() as f32 * (sign * bound - banked));
        let depth = depth - if child.player == node.player { 1 } else { 2 };
        let Some(guess) = self.guess(&child, depth, [a.min(b), a.max(b)], steps)? else {
            return Ok(None);
        };
        let mut value = child.sign() as f32 * guess;
        // Where a guess is of the margin, proved bounds can correct it.
        if self.shared.banks.is_some() || self.guide.is_some() {
            let known = self.known(&child);
            value = value.max(known.least as f32).min(known.most as f32);
        }
        Ok(Some(sign * (banked + value)))
    }

    fn guess(
        &mut self,
        node: &Child,
        depth: i32,
        [alpha, beta]: [f32; 2],
        steps: &mut u64,
    ) -> Result<Option<f32>, Halt> {
        let Some(left) = steps.checked_sub(node.moves as u64) else { return Ok(None) };
        *steps = left;
        self.tick(node.moves as u64)?;
        let (first, sign, mut best) = (self.children.len(), node.sign() as f32, -HIGHEST);
        for step in (0..node.moves).rev() {
            match self.after(node, step)? {
                Next::Settled(value) => {
                    let weight =
                        if self.shared.goal == Goal::Outcome { HIGHEST / 4.0 } else { 1.0 };
                    best = best.max(sign * value as f32 * weight);
                }
                Next::Open(child) if depth <= 0 => {
                    best = best.max(sign * child.guessed(self.guide, self.machine.cells()));
                }
                Next::Open(child) => {
                    let mut child = self.keep(child);
                    child.promise = self
                        .guide
                        .map_or_else(|| unguided(node, &child), |_| sign * self.guess_at(&child));
                    self.children.push(child);
                }
            }
            if best >= beta {
                break;
            }
        }
        for at in first..self.children.len() {
            if best < beta {
                bring_forward(&mut self.children[at..]);
                let (child, window) = (self.children[at], [alpha.max(best), beta]);
                let Some(value) = self.guess_after(node, child, depth, window, steps)? else {
                    return Ok(None);
                };
                best = best.max(value);
            }
        }
        self.children.truncate(first);
        Ok(Some(best))
    }
}
