//! Every position that can be reached, and the steps between them, as arrays of numbers.

use std::{array::from_fn, collections::HashMap};

use super::{Halt, Key, Progress, Watch, advance, margin, outcome, prefetch};
use crate::machine::{Machine, Phase, SavedState};

/// What the iteration will need for each node: its bounds, its place in order, and room to work.
const BYTES_TO_ITERATE: usize = 48;
const VACANT: u32 = u32::MAX;
const MOST_REACHED: usize = 32;
/// The clock is looked at once in so many positions.
const GLANCE: u64 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The first player chooses.
    Highest,
    Lowest,
    Throw,
    Ending,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct GameResult {
    pub winners: u32,
    pub outcome: i64,
    pub margin: i64,
}

/// Node 0 is the position to be solved. A run of forced steps is one edge.
#[derive(Default)]
pub struct Graph {
    /// Where each node begins in `words`.
    starts: Vec<u32>,
    /// For each node: its kind and number of steps, the node after each, and a throw's weights.
    words: Vec<u32>,
    pub endings: HashMap<GameResult, u32>,
    /// Whether a position with another history is another node. If not, nothing ever repeats.
    pub minds_history: bool,
}

impl Graph {
    pub fn size(&self) -> usize {
        self.starts.len()
    }

    /// A node's kind, the nodes after it, and words that begin with their weights if it is a throw.
    #[inline]
    pub fn node(&self, node: u32) -> (Kind, &[u32], &[u32]) {
        let words = &self.words[self.starts[node as usize] as usize..];
        let (after, rest) = words[1..].split_at(words[0] as usize >> 2);
        (
            [Kind::Highest, Kind::Lowest, Kind::Throw, Kind::Ending][words[0] as usize & 3],
            after,
            rest,
        )
    }

    #[inline]
    pub fn fetch(&self, node: u32) {
        prefetch(&self.starts[node as usize]);
    }

    /// A node's numbers from those after it. The first player wants each of them high.
    #[inline]
    pub fn backed_up<const N: usize>(&self, node: u32, values: &[[f64; N]]) -> [f64; N] {
        let (kind, after, weights) = self.node(node);
        let after = after.iter().map(|&after| values[after as usize]);
        match kind {
            Kind::Highest => after.fold([f64::MIN; N], |a, b| {
                from_fn(|at| if a[at] > b[at] { a[at] } else { b[at] })
            }),
            Kind::Lowest => after.fold([f64::MAX; N], |a, b| {
                from_fn(|at| if a[at] < b[at] { a[at] } else { b[at] })
            }),
            Kind::Throw => {
                let (mut sum, mut total) = ([0.0; N], 0.0);
                for (value, weight) in after.zip(weights.iter().map(|&weight| f64::from(weight))) {
                    (sum, total) = (from_fn(|at| sum[at] + weight * value[at]), total + weight);
                }
                sum.map(|sum| sum / total)
            }
            Kind::Ending => values[node as usize],
        }
    }

    /// Readies a machine to take a step as the graph has it.
    pub fn ready(&self, machine: &mut Machine) {
        if !self.minds_history {
            machine.forget();
        }
    }

    /// Lists all that can follow the machine's position. More than `most` is a lack of memory.
    pub fn of(
        machine: &mut Machine,
        watch: &mut Watch,
        minds_history: bool,
        most: u64,
    ) -> Result<Graph, Halt> {
        watch.progress = Progress { doing: "listing positions", ..Progress::default() };
        let (graph, index, waiting) =
            (Graph { minds_history, ..Graph::default() }, Index::default(), Vec::new());
        let (reached, states) = (Vec::new(), Vec::new());
        let mut builder =
            Builder { machine, watch, graph, index, waiting, reached, states, held: 0, most };
        builder.arrive(None)?;
        builder.look_up()?;
        while let Some((node, state)) = builder.waiting.pop() {
            builder.held -= bytes_of(&state);
            builder.expand(node, &state)?;
            builder.look_up()?;
        }
        Ok(builder.graph)
    }
}

fn bytes_of(state: &SavedState) -> usize {
    2 * size_of::<(u32, SavedState)>() + 4 * state.words().len()
}

/// The nodes of the states met so far, by open addressing.
#[derive(Default)]
struct Index {
    slots: Vec<(Key, u32)>,
    used: usize,
}

impl Index {
    fn slot(&mut self, key: Key) -> &mut (Key, u32) {
        let mask = self.slots.len() - 1;
        let mut at = key.0[0] as usize & mask;
        while self.slots[at].1 != VACANT && self.slots[at].0 != key {
            at = (at + 1) & mask;
        }
        &mut self.slots[at]
    }

    fn fetch(&self, key: Key) {
        self.slots
            .get(key.0[0] as usize & self.slots.len().wrapping_sub(1))
            .into_iter()
            .for_each(prefetch);
    }

    fn is_crowded(&self) -> bool {
        5 * self.used >= 4 * self.slots.len()
    }

    fn grow(&mut self) {
        let larger = vec![(Key::default(), VACANT); (2 * self.slots.len()).max(64)];
        for (key, node) in std::mem::replace(&mut self.slots, larger) {
            if node != VACANT {
                *self.slot(key) = (key, node);
            }
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }
}

struct Builder<'a, 'b> {
    machine: &'a mut Machine,
    watch: &'a mut Watch<'b>,
    graph: Graph,
    index: Index,
    waiting: Vec<(u32, SavedState)>,
    /// The bytes in `waiting`.
    held: usize,
    /// The positions that are yet to be looked up, each with the word that is to hold its node. They
    /// wait so that their places in the index can be fetched together.
    reached: Vec<(Key, Option<usize>)>,
    states: Vec<SavedState>,
    most: u64,
}

impl Builder<'_, '_> {
    /// The most memory that will be needed: now with `extra`, or for the iteration.
    fn bytes(&self, extra: usize) -> usize {
        let graph =
            4 * (self.graph.words.len() + self.graph.size()) + 64 * self.graph.endings.len();
        graph + (self.index.bytes() + self.held + extra).max(BYTES_TO_ITERATE * self.graph.size())
    }

    fn add(&mut self) -> Result<u32, Halt> {
        self.watch.count(1, self.bytes(0))?;
        if self.watch.progress.positions.is_multiple_of(GLANCE) {
            self.watch.glance()?;
        }
        if self.watch.progress.positions > self.most {
            return Err(Halt::Memory);
        }
        self.graph.starts.push(0);
        Ok(self.graph.size() as u32 - 1)
    }

    /// Makes room for a node's words, and gives the place of the first node after it.
    fn begin(&mut self, node: u32, kind: Kind, steps: usize) -> Result<usize, Halt> {
        let words = &mut self.graph.words;
        self.graph.starts[node as usize] = u32::try_from(words.len()).map_err(|_| Halt::Memory)?;
        words.try_reserve(1 + 2 * steps).map_err(|_| Halt::Memory)?;
        words.push((steps as u32) << 2 | kind as u32);
        words.resize(words.len() + steps, 0);
        Ok(words.len() - steps)
    }

    /// Sees to it that a word will hold the node of the machine's position.
    fn arrive(&mut self, word: Option<usize>) -> Result<(), Halt> {
        if self.machine.phase() == Phase::Over {
            let node = self.ending()?;
            word.into_iter().for_each(|word| self.graph.words[word] = node);
            return Ok(());
        }
        if self.states.len() == self.reached.len() {
            self.states.push(SavedState::default());
        }
        let state = &mut self.states[self.reached.len()];
        self.machine.save(state);
        state.cap_turns(self.machine.program());
        let key = Key::of(state, if self.graph.minds_history { state.history_key() } else { 0 });
        self.index.fetch(key);
        self.reached.push((key, word));
        if self.reached.len() < MOST_REACHED { Ok(()) } else { self.look_up() }
    }

    fn ending(&mut self) -> Result<u32, Halt> {
        let (winners, outcome) = (self.machine.winners(), outcome(self.machine));
        let ending = GameResult { winners, outcome, margin: margin(self.machine)? };
        if let Some(&node) = self.graph.endings.get(&ending) {
            return Ok(node);
        }
        let node = self.add()?;
        self.begin(node, Kind::Ending, 0)?;
        self.graph.endings.insert(ending, node);
        Ok(node)
    }

    /// Finds the nodes of the positions reached. A new one waits to be expanded.
    fn look_up(&mut self) -> Result<(), Halt> {
        for at in 0..self.reached.len() {
            if self.index.is_crowded() {
                if self.bytes(2 * self.index.bytes()) > self.watch.allowance.memory {
                    return Err(Halt::Memory);
                }
                self.index.grow();
            }
            let ((key, word), next) = (self.reached[at], self.graph.size() as u32);
            let slot = self.index.slot(key);
            let node = if slot.1 == VACANT {
                *slot = (key, next);
                self.index.used += 1;
                self.held += bytes_of(&self.states[at]);
                self.waiting.push((next, self.states[at].clone()));
                self.add()?
            } else {
                slot.1
            };
            word.into_iter().for_each(|word| self.graph.words[word] = node);
        }
        self.reached.clear();
        Ok(())
    }

    fn expand(&mut self, node: u32, state: &SavedState) -> Result<(), Halt> {
        self.machine.load(state);
        let (steps, kind) = match (self.machine.phase(), self.machine.player()) {
            (Phase::Throw, _) => (self.machine.count(), Kind::Throw),
            (_, 0) => (self.machine.count(), Kind::Highest),
            _ => (self.machine.count(), Kind::Lowest),
        };
        let first = self.begin(node, kind, steps)?;
        if kind == Kind::Throw {
            self.graph.words.extend((0..steps).map(|step| self.machine.weight(step)));
        }
        for step in 0..steps {
            self.machine.load(state);
            self.graph.ready(self.machine);
            let mut taken = 0;
            advance(self.machine, step, |_, _| taken += 1)?;
            // A choice straight after a throw can hardly be reached another way, so it needs no key.
            let is_private =
                kind == Kind::Throw && taken == 1 && self.machine.phase() == Phase::Move;
            if is_private {
                let (choice, state) = (self.add()?, self.machine.state());
                self.expand(choice, &state)?;
                self.graph.words[first + step] = choice;
            } else {
                self.arrive(Some(first + step))?;
            }
        }
        Ok(())
    }
}
