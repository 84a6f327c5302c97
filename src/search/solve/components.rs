//! The strongly connected components of a graph, by Pearce's form of Tarjan's algorithm.

use super::{Halt, Watch, graph::Graph, prefetch};

const SETTLED: u32 = u32::MAX;

/// Those nearest the end of the game come first, so each can be solved with all that follows it
/// already known.
pub struct Components {
    pub nodes: Vec<u32>,
    /// Whether each of `nodes` is the last of its component.
    ends: Vec<bool>,
}

impl Components {
    pub fn of(graph: &Graph, watch: &mut Watch) -> Result<Components, Halt> {
        let (mut ranks, mut all) =
            (vec![0; graph.size()], Components { nodes: vec![], ends: vec![] });
        // Each node on the path, with how many of its steps are done and the rank it was given.
        let (mut path, mut finished, mut next_rank) = (vec![(0, 0_u32, 1)], Vec::new(), 2);
        ranks[0] = 1;
        while let Some((node, done, rank)) = path.last_mut() {
            let (node, rank) = (*node, *rank);
            match graph.node(node).1.get(*done as usize) {
                Some(&after) if ranks[after as usize] == 0 => {
                    ranks[after as usize] = next_rank;
                    path.push((after, 0, next_rank));
                    next_rank += 1;
                    graph.node(after).1.iter().for_each(|&next| {
                        prefetch(&ranks[next as usize]);
                        graph.fetch(next);
                    });
                    watch.tick()?;
                }
                Some(&after) => {
                    ranks[node as usize] = ranks[node as usize].min(ranks[after as usize]);
                    *done += 1;
                }
                None => {
                    path.pop();
                    finished.push(node);
                    if ranks[node as usize] == rank {
                        let outside = finished.iter().rposition(|&it| ranks[it as usize] < rank);
                        for member in finished.drain(outside.map_or(0, |at| at + 1)..) {
                            ranks[member as usize] = SETTLED;
                            all.nodes.push(member);
                            all.ends.push(member == node);
                        }
                    }
                }
            }
        }
        Ok(all)
    }

    pub fn each(&self) -> impl Iterator<Item = &[u32]> {
        let mut rest = &self.nodes[..];
        self.ends
            .split_inclusive(|&is_last| is_last)
            .filter_map(move |ends| rest.split_off(..ends.len()))
    }

    /// Whether play can come back to any position.
    pub fn has_circle(&self, graph: &Graph) -> bool {
        self.each().any(|nodes| nodes.len() > 1 || graph.node(nodes[0]).1.contains(&nodes[0]))
    }
}
