//! The chances of winning, closed in on from below and above at once, so that the gap between the
//! two is a sure measure of what is still unknown (interval iteration).

use std::collections::HashMap;

use super::{
    Halt, Watch,
    components::Components,
    direct,
    graph::{Graph, Kind},
    packed::{self, Packed},
};

/// The first player's chance of winning and, negated, the second's, so that the first player wants
/// every number high: at least so much, and then at most.
pub type Bounds = [f64; 4];
const SIGNS: Bounds = [1.0, -1.0, 1.0, -1.0];

/// A component has settled when it adds no more than this to the gaps of those that follow it.
const TOLERANCE: f64 = 1e-13;
/// The same for a large component, of which there can be only a few.
const LARGE_TOLERANCE: f64 = 2e-12;
/// A component that is still open after so many sweeps is solved directly, if it is small.
const PATIENCE: u32 = 1_024;
/// A component is left open if its gap would take more updates than this to close.
const HOPELESS: f64 = 2e10;

pub fn gap(bounds: Bounds) -> f64 {
    (bounds[2] - bounds[0]).max(bounds[1] - bounds[3])
}

struct Iteration<'a, 'b> {
    graph: &'a Graph,
    watch: &'a mut Watch<'b>,
    values: Vec<Bounds>,
    places: packed::Places,
}

/// The bounds of each node. Play that never ends is won by nobody.
pub fn bounds(
    graph: &Graph,
    components: &Components,
    watch: &mut Watch,
) -> Result<Vec<Bounds>, Halt> {
    let mut values = vec![[0.0, 0.0, 1.0, -1.0]; graph.size()];
    for (ending, &node) in &graph.endings {
        let [first, second] = [f64::from(ending.winners & 1), -f64::from(ending.winners >> 1)];
        values[node as usize] = [first, second, first, second];
    }
    let mut iteration = Iteration { graph, watch, values, places: packed::Places::default() };
    components.each().try_for_each(|component| iteration.settle(component))?;
    Ok(iteration.values)
}

impl Iteration<'_, '_> {
    fn settle(&mut self, component: &[u32]) -> Result<(), Halt> {
        if let &[node] = component
            && !self.graph.node(node).1.contains(&node)
        {
            return self.sweep(component).map(drop);
        }
        component.iter().for_each(|&node| self.values[node as usize] = [0.0; 4]);
        let after = component.iter().flat_map(|&node| self.graph.node(node).1);
        let inherited = after.map(|&node| gap(self.values[node as usize])).fold(0.0, f64::max);
        component.iter().for_each(|&node| self.values[node as usize] = [0.0, 0.0, 1.0, -1.0]);
        let mut tolerance = TOLERANCE;
        if component.len() >= packed::LEAST && self.has_room_to_pack(component) {
            tolerance = LARGE_TOLERANCE;
            let packed = Packed::of(self.graph, component, &mut self.places, self.watch)?;
            packed.narrow(&mut self.values, inherited + tolerance, self.watch)?;
        }
        // The widest gap, and all the gaps together, when they were last looked at.
        let mut before = (1.0, f64::INFINITY);
        for sweeps in 1_u32.. {
            let (widest, total) = self.sweep(component)?;
            if widest <= inherited + tolerance {
                break;
            }
            if !sweeps.is_multiple_of(16) {
                continue;
            }
            if widest > 0.9 * before.0 && (sweeps.is_power_of_two() || sweeps.is_multiple_of(256)) {
                self.deflate(component)?;
            }
            before.0 = widest;
            if sweeps == PATIENCE && self.solve_directly(component)? {
                break;
            }
            if sweeps.is_multiple_of(PATIENCE) {
                let rounds = (TOLERANCE / widest).ln() / (total / before.1).ln();
                if total >= before.1
                    || rounds * f64::from(PATIENCE) * component.len() as f64 > HOPELESS
                {
                    break;
                }
                before.1 = total;
            }
        }
        Ok(())
    }

    fn has_room_to_pack(&self, component: &[u32]) -> bool {
        self.watch.progress.memory + packed::BYTES * component.len() <= self.watch.allowance.memory
    }

    /// Brings each node up to date. Gives the widest gap, and the sum of them.
    fn sweep(&mut self, component: &[u32]) -> Result<(f64, f64), Halt> {
        let (mut widest, mut total) = (0.0_f64, 0.0);
        for &node in component {
            self.watch.tick()?;
            let bounds = self.graph.backed_up(node, &self.values);
            self.values[node as usize] = bounds;
            (widest, total) = (widest.max(gap(bounds)), total + gap(bounds));
        }
        Ok((widest, total))
    }

    /// Where play can circle for ever, upper bounds prop each other up. But a player can get no
    /// more than the best way out offers, with the other keeping to one move in each position
    /// (the widest paths of Phalakarn, Takisaka, Haas and Hasuo).
    fn deflate(&mut self, component: &[u32]) -> Result<(), Halt> {
        for (lower, upper, other) in [(0, 2, Kind::Lowest), (1, 3, Kind::Highest)] {
            let mut take =
                |&node: &u32| std::mem::take(&mut self.values[node as usize][upper]).abs();
            let ceilings: Vec<f64> = component.iter().map(&mut take).collect();
            let mut has_changed = true;
            while std::mem::take(&mut has_changed) {
                for (&node, &ceiling) in component.iter().zip(&ceilings) {
                    self.watch.tick()?;
                    let (kind, after, _) = self.graph.node(node);
                    let after = after.iter().map(|&it| self.values[it as usize].map(f64::abs));
                    let width = match kind == other {
                        true => after
                            .min_by(|a, b| a[lower].total_cmp(&b[lower]))
                            .map_or(0.0, |it| it[upper]),
                        false => after.map(|it| it[upper]).fold(0.0, f64::max),
                    };
                    let (bound, width) =
                        (&mut self.values[node as usize][upper], width.min(ceiling) * SIGNS[upper]);
                    has_changed |= std::mem::replace(bound, width) != width;
                }
            }
        }
        Ok(())
    }

    /// Says whether the component was small enough.
    fn solve_directly(&mut self, component: &[u32]) -> Result<bool, Halt> {
        if component.len() > direct::LARGEST {
            return Ok(false);
        }
        let places: HashMap<u32, usize> = component.iter().copied().zip(0..).collect();
        for (lane, sign) in SIGNS.into_iter().enumerate() {
            let seeker = if sign > 0.0 { Kind::Highest } else { Kind::Lowest };
            let lead = |&after: &u32| match places.get(&after) {
                Some(&place) => direct::To::Node(place),
                None => direct::To::Worth(self.values[after as usize][lane].abs()),
            };
            let node = |&node: &u32| {
                let (kind, after, weights) = self.graph.node(node);
                let steps = after.iter().map(lead).collect();
                match kind {
                    Kind::Throw => direct::Node::Throw(steps, weights[..after.len()].to_vec()),
                    _ => direct::Node::Choice { steps, is_seekers: kind == seeker },
                }
            };
            let nodes: Vec<_> = component.iter().map(node).collect();
            let Some(values) = direct::solve(&nodes, self.watch)? else { return Ok(false) };
            for (&node, value) in component.iter().zip(values) {
                self.values[node as usize][lane] = sign * value;
            }
        }
        Ok(true)
    }
}
