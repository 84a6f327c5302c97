//! Solving from a list of all positions: games with chance, and those that can go round in circles.

use std::collections::{HashMap, VecDeque, hash_map::Entry};

use super::{
    Halt, PATIENCE, Solution, Value, Watch, advance, chances,
    components::Components,
    graph::{Graph, Kind},
    headway::Headway,
    labels,
    solution::Branch,
};
use crate::machine::{Machine, Phase};

/// Values closer than this count as equal.
const TIE: f64 = 1e-10;
/// A chance is known if its bounds are this close, since nine places are shown.
const CLOSE: f64 = 5e-10;
/// How many positions are listed to see whether a game that search has solved has circles.
const FEW: u64 = 100_000;

/// The first player wants all of a node's numbers high.
struct Solved<const N: usize> {
    graph: Graph,
    components: Components,
    values: Vec<[f64; N]>,
    /// What play that never ends is worth.
    endless: [f64; N],
}

/// Each position is listed with its history if that can be done, and otherwise without.
pub(super) fn solve(machine: &mut Machine, watch: &mut Watch) -> Result<Solution, Halt> {
    let root = machine.state();
    let may_settle_for_less = machine.program().remembers() && !watch.allowance.exact;
    let graph = match Graph::of(
        machine,
        watch,
        true,
        if may_settle_for_less { PATIENCE } else { u64::MAX },
    ) {
        Err(Halt::Memory) if may_settle_for_less => {
            machine.load(&root);
            Graph::of(machine, watch, false, u64::MAX)?
        }
        graph => graph?,
    };
    machine.load(&root);
    let components = Components::of(&graph, watch)?;

    from_graph(graph, components, machine, watch)
}

/// The solution of a small game in which play can come back to a position. Nothing for any other.
pub(super) fn if_circular(machine: &mut Machine, watch: &mut Watch) -> Option<Solution> {
    let root = machine.state();
    let graph = Graph::of(machine, watch, true, FEW).ok()?;
    machine.load(&root);
    let components = Components::of(&graph, watch).ok().filter(|it| it.has_circle(&graph))?;
    from_graph(graph, components, machine, watch).ok()
}

fn from_graph(
    graph: Graph,
    components: Components,
    machine: &mut Machine,
    watch: &mut Watch,
) -> Result<Solution, Halt> {
    watch.progress.doing = "iterating values";
    let (minds_history, solve) =
        (graph.minds_history, if machine.program().has_throws() { by_chance } else { certain });
    let solution = solve(graph, components, machine, watch)?;
    let is_exact = minds_history && solution.bounds.is_none();
    Ok(Solution { is_exact, minds_history, positions: watch.progress.positions, ..solution })
}

fn by_chance(
    graph: Graph,
    components: Components,
    machine: &mut Machine,
    watch: &mut Watch,
) -> Result<Solution, Halt> {
    let values = chances::bounds(&graph, &components, watch)?;
    let solved = Solved { graph, components, values, endless: [0.0; 4] };
    let sure = |node: u32| [0, 1].map(|player| solved.values[node as usize][player].abs());
    let mut solution = Solution::new(Value::Chances(sure(0)));
    let first = solved.graph.node(0).1;
    if first.iter().chain([&0]).any(|&node| chances::gap(solved.values[node as usize]) > CLOSE) {
        let bounds = [0, 1].map(|player| [player, player + 2].map(|at| solved.values[0][at].abs()));
        return Ok(Solution { bounds: Some(bounds), has_all_best: false, ..solution });
    }
    let mut best = |machine: &Machine, node| match machine.count() {
        _ if machine.phase() != Phase::Move => Ok(Vec::new()),
        1 => Ok(machine.labels()),
        _ => solved.best(node, machine.player(), watch).map(|steps| labels(machine, &steps)),
    };
    solution.best = best(machine, 0)?;
    let (root, is_throw) = (machine.state(), machine.phase() == Phase::Throw);
    for (step, &node) in first.iter().enumerate() {
        machine.load(&root);
        let label = machine.label(step);
        solved.graph.ready(machine);
        machine.step(step)?;
        let best = if is_throw { best(machine, node)? } else { Vec::new() };
        solution.steps.push(Branch { label, chances: sure(node), best });
    }
    Ok(solution)
}

/// The numbers are the outcome and the margin. Endless play is a draw, or the worst a solitaire can do.
fn certain(
    graph: Graph,
    components: Components,
    machine: &mut Machine,
    watch: &mut Watch,
) -> Result<Solution, Halt> {
    let program = machine.program().clone();
    let is_alone = program.board.players.len() == 1;
    let worst = graph.endings.keys().map(|ending| ending.margin).min();
    let endless = if is_alone { [-1.0, worst.unwrap_or(0) as f64] } else { [0.0; 2] };
    let mut values = vec![endless; graph.size()];
    for (ending, &node) in &graph.endings {
        values[node as usize] = [ending.outcome as f64, ending.margin as f64];
    }
    for component in components.each() {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &node in component {
                watch.tick()?;
                let value = graph.backed_up(node, &values);
                has_changed |= std::mem::replace(&mut values[node as usize], value) != value;
            }
        }
    }
    let solved = Solved { graph, components, values, endless };
    let [outcome, margin] = solved.values[0].map(|value| value as i64);
    let margin = (!program.entries.score.is_empty() && worst.is_some()).then_some(margin);
    let margin_decides = solved.graph.endings.keys().all(|it| it.margin.signum() == it.outcome);
    let aim = usize::from(margin.is_some() && margin_decides && !is_alone);
    let best = labels(machine, &solved.best(0, aim, watch)?);
    let for_margin = labels(machine, &solved.best(0, 1, watch)?);
    let value = Value::Certain { outcome: outcome.cmp(&0), margin };
    let best_for_margin = (margin.is_some() && for_margin != best).then_some(for_margin);
    let mut solution = Solution { best, best_for_margin, ..Solution::new(value) };
    let line = solved.shortest_line(aim);
    solution.is_only_solution = is_alone
        && outcome > 0
        && line.iter().all(|&(node, _)| solved.keeping(node, aim).len() == 1);
    for (_, step) in line {
        solved.graph.ready(machine);
        advance(machine, step, |machine, step| solution.line.push(machine.label(step)))?;
    }
    Ok(solution)
}

impl<const N: usize> Solved<N> {
    fn keeps(&self, node: u32, after: u32, aim: usize) -> bool {
        (self.values[after as usize][aim] - self.values[node as usize][aim]).abs() < TIE
    }

    /// The steps that keep one of a node's numbers.
    fn keeping(&self, node: u32, aim: usize) -> Vec<usize> {
        let after = self.graph.node(node).1;
        (0..after.len()).filter(|&step| self.keeps(node, after[step], aim)).collect()
    }

    /// The same, without those that only put off what the player needs.
    fn best(&self, node: u32, aim: usize, watch: &mut Watch) -> Result<Vec<usize>, Halt> {
        let ((kind, after, _), mut steps) = (self.graph.node(node), self.keeping(node, aim));
        let gain = self.values[node as usize][aim] - self.endless[aim];
        if steps.len() > 1 && if kind == Kind::Highest { gain > TIE } else { gain < -TIE } {
            let keeps = |node, after| self.keeps(node, after, aim);
            let headway = Headway::new(&self.graph, &self.components, keeps, kind, watch)?;
            steps.retain(|&step| headway.is_made(node, after[step]));
        }
        Ok(steps)
    }

    /// Nodes and steps from the root to an ending. Any other run of best moves might be a circle.
    fn shortest_line(&self, aim: usize) -> Vec<(u32, usize)> {
        let (mut came_by, mut waiting) = (HashMap::new(), VecDeque::from([0]));
        while let Some(node) = waiting.pop_front() {
            let (kind, after, _) = self.graph.node(node);
            if kind == Kind::Ending {
                let back = |node: u32| came_by.get(&node).copied();
                let mut line: Vec<_> =
                    std::iter::successors(back(node), |&(node, _)| back(node)).collect();
                line.reverse();
                return line;
            }
            for step in self.keeping(node, aim).into_iter().filter(|&step| after[step] != 0) {
                if let Entry::Vacant(entry) = came_by.entry(after[step]) {
                    entry.insert((node, step));
                    waiting.push_back(after[step]);
                }
            }
        }
        Vec::new()
    }
}
