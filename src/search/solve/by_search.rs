//! Solving without chance: from tests of "at least so much?" to the value, the best moves and a line.

use super::{
    Halt, PATIENCE, Solution, Value, Watch,
    banks::Banks,
    labels,
    prover::{Goal, Prover},
};
use crate::machine::{Machine, Phase, SavedState};

/// After so many tests the search for the margin takes longer strides.
const SHORT_STRIDES: u32 = 12;
const LONGEST_LINE: usize = 1_000;

pub(super) fn solve(
    mut machine: Machine,
    banks: Option<Banks>,
    watch: &mut Watch,
) -> Result<Solution, Halt> {
    let root = machine.state();
    let mut prover = Prover::new(machine, banks, watch);
    let mut solution = prover.solution(&root);
    if prover.has_met_history && !prover.shared.minds_history {
        // A table that is blind to history is much the faster, but proves nothing.
        prover.watch.progress.margin = (None, None);
        let mut rough = Solution { is_exact: false, minds_history: false, ..solution? };
        let positions = prover.watch.progress.positions;
        (prover.shared.minds_history, prover.patience) =
            (true, positions + PATIENCE.max(2 * positions));
        solution = match prover.solution(&root) {
            Err(halt @ (Halt::Fault(_) | Halt::Circle)) => Err(halt),
            Err(_) => {
                rough.positions = prover.watch.progress.positions;
                Ok(rough)
            }
            exact => exact,
        };
    }
    solution
}

impl Prover<'_, '_> {
    fn solution(&mut self, root: &SavedState) -> Result<Solution, Halt> {
        self.machine.load(root);
        let (program, player) = (self.machine.program().clone(), self.machine.player());
        let is_alone = program.board.players.len() == 1;
        self.watch.progress.doing = "searching";
        let has_scores = !program.entries.score.is_empty();
        let margin = has_scores.then(|| self.value(root, Goal::Margin)).transpose()?;
        let mut for_margin = margin.map(|margin| self.best_play(root, margin)).transpose()?;

        // If the higher score won in every ending that the proofs rest on, they prove the outcome too.
        let outcome = match margin {
            Some(margin) if self.margin_decides && !is_alone => margin.signum(),
            _ => self.value(root, Goal::Outcome)?,
        };
        let is_lost = outcome == if player == 0 { -1 } else { 1 };
        let play = match for_margin.take_if(|_| self.shared.goal == Goal::Margin || is_lost) {
            Some(play) => play,
            None => self.best_play(root, outcome)?,
        };
        Ok(Solution {
            best_for_margin: for_margin.map(|it| it.best).filter(|best| *best != play.best),
            has_all_best: play.has_all_best,
            best: play.best,
            line: play.line,
            is_only_solution: is_alone && outcome > 0 && play.is_only_line,
            positions: self.watch.progress.positions,
            ..Solution::new(Value::Certain { outcome: outcome.cmp(&0), margin })
        })
    }

    /// MTD(f): each test moves one bound, and the next starts from there.
    fn value(&mut self, root: &SavedState, goal: Goal) -> Result<i64, Halt> {
        self.shared.goal = goal;
        let (mut least, mut most) =
            if goal == Goal::Outcome { (Some(-1), Some(1)) } else { (None, None) };
        let (mut target, mut tests) = (1, 0_u32);
        loop {
            self.machine.load(root);
            let bound = self.test(target)?;
            let has_passed = bound >= target;
            *(if has_passed { &mut least } else { &mut most }) = Some(bound);
            if goal == Goal::Margin {
                self.watch.progress.margin = (least, most);
            }
            tests += 1;
            let stride = 1 << tests.saturating_sub(SHORT_STRIDES).min(32);
            target = match (least, most) {
                (Some(least), Some(most)) if least >= most => return Ok(bound),
                (Some(least), Some(most)) => least + (most - least + 1) / 2,
                _ if has_passed => bound + stride,
                _ => bound + 1 - stride,
            };
        }
    }

    /// What is known when time runs out here is still worth having, as the value has been found.
    fn best_play(&mut self, root: &SavedState, value: i64) -> Result<BestPlay, Halt> {
        self.watch.progress.doing = "finding the best moves";
        let mut play = BestPlay::default();
        match self.follow(root, value, &mut play) {
            Ok(()) | Err(Halt::Time | Halt::Memory | Halt::Interrupted) => Ok(play),
            Err(halt) => Err(halt),
        }
    }

    fn follow(&mut self, root: &SavedState, value: i64, play: &mut BestPlay) -> Result<(), Halt> {
        let seeks_all =
            self.machine.program().board.players.len() == 1 && self.shared.goal == Goal::Outcome;
        let (mut line, mut is_only) = (Vec::new(), seeks_all);
        self.machine.load(root);
        while self.machine.phase() != Phase::Over && line.len() < LONGEST_LINE {
            let (here, favourite) = (self.machine.state(), self.favourite()?);
            let others = (0..self.machine.count()).filter(|&step| Some(step) != favourite);
            let mut best = Vec::new();
            for step in favourite.into_iter().chain(others) {
                if best.len() <= usize::from(is_only) && self.keeps(&here, step, value)? {
                    best.push(step);
                }
            }
            let Some(&step) = best.first() else { break };
            is_only &= best.len() == 1;
            line.extend(labels(&self.machine, &[step]));
            play.best = line[..1].to_vec();
            self.machine.step(step)?;
        }
        if self.machine.phase() == Phase::Over {
            (play.line, play.is_only_line) = (line, is_only);
        }
        self.machine.load(root);
        let mut best = Vec::new();
        for step in 0..self.machine.count() {
            if self.keeps(root, step, value)? {
                best.push(step);
            }
        }
        (play.best, play.has_all_best) = (labels(&self.machine, &best), true);
        Ok(())
    }

    /// Whether a step keeps the value for the player who takes it. The machine is left at `from`.
    fn keeps(&mut self, from: &SavedState, step: usize, value: i64) -> Result<bool, Halt> {
        self.machine.load(from);
        let is_first = self.machine.player() == 0;
        self.machine.step(step)?;
        let [mut before, mut after] = [from.clone(), self.machine.state()];
        [&mut before, &mut after]
            .into_iter()
            .for_each(|state| state.cap_turns(self.machine.program()));
        if before == after {
            return Err(Halt::Circle);
        }
        let target = value + i64::from(!is_first);
        let has_passed = self.test(target)? >= target;
        self.machine.load(from);
        Ok(has_passed == is_first)
    }
}

#[derive(Default)]
struct BestPlay {
    best: Vec<String>,
    has_all_best: bool,
    line: Vec<String>,
    is_only_line: bool,
}
