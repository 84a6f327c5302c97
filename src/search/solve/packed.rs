//! Sweeps over a large component, packed so that little has to come from the main memory.
//!
//! A choice that only throws lead to is worked out where it is needed, and keeps no value. The lower
//! and the upper bounds do not depend on each other, so each has its own array and its own thread.

use wide::f64x2;

use super::{
    Halt, Watch,
    chances::{Bounds, gap},
    graph::{Graph, Kind},
};

/// A smaller component lies in the processor's cache as it is.
pub const LEAST: usize = 20_000;
/// Roughly what packing takes for each node of the component, beyond the room kept for iterating.
pub const BYTES: usize = 28;
/// The gap is looked at once in so many sweeps.
const SWEEPS: usize = 4;
const UNPLACED: u32 = u32::MAX;
/// The place of a choice that can do without a value.
const INNER: u32 = u32::MAX - 1;

pub struct Packed {
    /// The nodes that have values here: those that are swept, and then the others that they lead to.
    nodes: Vec<u32>,
    swept: usize,
    /// For each node swept, its number of terms. For each term: its weight; twice its number of
    /// places, and one more if the lowest is wanted; and the places.
    words: Vec<u32>,
}

/// For each node of the graph, its place in the component being packed.
#[derive(Default)]
pub struct Places(Vec<u32>);

impl Packed {
    pub fn of(
        graph: &Graph,
        component: &[u32],
        Places(places): &mut Places,
        watch: &mut Watch,
    ) -> Result<Packed, Halt> {
        let is_choice = |node: u32| matches!(graph.node(node).0, Kind::Highest | Kind::Lowest);
        places.resize(graph.size(), UNPLACED);
        let choices = || component.iter().filter(|&&node| is_choice(node));
        choices().for_each(|&node| places[node as usize] = INNER);
        choices()
            .flat_map(|&node| graph.node(node).1)
            .for_each(|&after| places[after as usize] = UNPLACED);
        let mut nodes: Vec<u32> =
            component.iter().copied().filter(|&node| places[node as usize] != INNER).collect();
        (0..).zip(&nodes).for_each(|(place, &node)| places[node as usize] = place);

        let (swept, mut words) = (nodes.len(), Vec::new());
        for at in 0..swept {
            watch.tick()?;
            let (kind, after, weights) = graph.node(nodes[at]);
            words.push(if kind == Kind::Throw { after.len() as u32 } else { 1 });
            let mut add_term = |places: &mut [u32], weight: u32, kind: Kind, after: &[u32]| {
                words.extend([weight, 2 * after.len() as u32 + u32::from(kind == Kind::Lowest)]);
                for &node in after {
                    if places[node as usize] == UNPLACED {
                        places[node as usize] = nodes.len() as u32;
                        nodes.push(node);
                    }
                    words.push(places[node as usize]);
                }
            };
            if kind != Kind::Throw {
                add_term(places, 1, kind, after);
                continue;
            }
            for (&node, &weight) in after.iter().zip(weights) {
                match (places[node as usize] == INNER).then(|| graph.node(node)) {
                    Some((kind, after, _)) => add_term(places, weight, kind, after),
                    None => add_term(places, weight, Kind::Highest, &[node]),
                }
            }
        }
        nodes.iter().chain(component).for_each(|&node| places[node as usize] = UNPLACED);
        Ok(Packed { nodes, swept, words })
    }

    /// Narrows the bounds until no gap is wider than `enough`, or until they hardly move.
    pub fn narrow(
        &self,
        values: &mut [Bounds],
        enough: f64,
        watch: &mut Watch,
    ) -> Result<(), Halt> {
        let half = |first: usize| -> Vec<f64x2> {
            let bounds = self.nodes.iter().map(|&node| values[node as usize]);
            bounds.map(|it| f64x2::new([it[first], it[first + 1]])).collect()
        };
        let bounds_at = |halves: &[Vec<f64x2>; 2], at: usize| {
            let ([a, b], [c, d]) = (halves[0][at].to_array(), halves[1][at].to_array());
            [a, b, c, d]
        };
        let (mut halves, mut before) = ([half(0), half(2)], f64::INFINITY);
        loop {
            watch.glance()?;
            watch.host().share_out(watch.threads().min(2), halves.iter_mut(), |half| {
                (0..SWEEPS).for_each(|_| self.sweep(half))
            });
            let gaps = (0..self.swept).map(|at| gap(bounds_at(&halves, at)));
            let (widest, total) =
                gaps.fold((0.0, 0.0), |(widest, total), gap| (gap.max(widest), total + gap));
            if widest <= enough || total > 0.999 * std::mem::replace(&mut before, total) {
                break;
            }
        }
        for (at, &node) in self.nodes[..self.swept].iter().enumerate() {
            values[node as usize] = bounds_at(&halves, at);
        }
        Ok(())
    }

    fn sweep(&self, values: &mut [f64x2]) {
        let mut words = &self.words[..];
        for at in 0..self.swept {
            let (terms, mut sum, mut total) = (words[0], f64x2::ZERO, 0.0);
            words = &words[1..];
            for _ in 0..terms {
                let (weight, sign) = (f64::from(words[0]), [1.0, -1.0][words[1] as usize % 2]);
                let (places, rest) = words[2..].split_at(words[1] as usize / 2);
                let mut best = f64x2::splat(f64::MIN);
                for &place in places {
                    best = best.fast_max(values[place as usize] * sign);
                }
                (words, sum, total) = (rest, sum + best * (sign * weight), total + weight);
            }
            values[at] = sum / total;
        }
    }
}
