//! A guess at how the margin will yet change, learned from a game's own play. It only orders moves.
//!
//! It is a network with one hidden layer, whose inputs are the player to move and the value of each
//! cell. It learns by temporal differences from games that it plays against itself.

use wide::f32x8;

use super::{
    Halt,
    banks::Banks,
    line::{Child, Next, Search},
};
use crate::machine::{Board, Random, SavedState};

/// The hidden layer has so many vectors of eight units.
const VECTORS: usize = 4;
/// Values from this on are one input.
const VALUES: usize = 24;
/// On a larger board a guess would cost more than it saves.
const MOST_CELLS: usize = 64;
const LEARNING_RATE: f32 = 0.004;
/// A larger error teaches no more than this.
const LARGEST_ERROR: f32 = 4.0;
/// So many moves in a hundred are made at random.
const EXPLORING: usize = 15;
/// How much of a position's lesson comes from what followed, rather than from the next guess.
const HINDSIGHT: f32 = 0.5;
const LONGEST_GAME: usize = 300;

type Layer = [f32x8; VECTORS];

#[derive(Clone)]
pub struct Guide {
    cells: Vec<usize>,
    /// By player, cell and value.
    inputs: Vec<[Layer; VALUES]>,
    outputs: Layer,
    /// The least that each unit gives: 0, but for one that passes on a plain sum.
    floors: Layer,
    random: Random,
}

impl Guide {
    pub fn new(board: &Board, banks: Option<&Banks>) -> Option<Guide> {
        let plain = board.first_store_cell()..board.cells - board.list_cells.len();
        let cells: Vec<usize> =
            plain.filter(|&cell| banks.is_none_or(|it| it.leaves(cell))).collect();
        if cells.len() > MOST_CELLS {
            return None;
        }
        let mut random = Random::new(0, 0);
        let mut small = |_| (random.below(1_000) as f32 / 1_000.0 - 0.5) * 0.3;
        let mut input = |_| std::array::from_fn(|_| layer(&mut small));
        let inputs = (0..board.players.len() * cells.len()).map(&mut input).collect();
        let outputs = layer(|unit| if unit == 0 { 1.0 } else { [0.5, -0.5][unit % 2] });
        let floors = layer(|unit| if unit == 0 { f32::MIN } else { 0.0 });
        Some(Guide { cells, inputs, outputs, floors, random })
    }

    /// For the player to move.
    #[inline]
    pub fn guess(&self, player: usize, cells: &[i32]) -> f32 {
        self.output(&self.hidden(player, cells))
    }

    #[inline]
    fn hidden(&self, player: usize, cells: &[i32]) -> Layer {
        let (mut sum, inputs) = ([f32x8::ZERO; VECTORS], &self.inputs[player * self.cells.len()..]);
        for (input, &cell) in inputs.iter().zip(&self.cells) {
            let weights = &input[(cells[cell] as usize).min(VALUES - 1)];
            for at in 0..VECTORS {
                sum[at] += weights[at];
            }
        }
        for (unit, floor) in sum.iter_mut().zip(self.floors) {
            *unit = unit.fast_max(floor);
        }
        sum
    }

    #[inline]
    fn output(&self, hidden: &Layer) -> f32 {
        let products = hidden.iter().zip(self.outputs).map(|(&unit, weight)| unit * weight);
        products.fold(f32x8::ZERO, |sum, product| sum + product).reduce_add()
    }

    fn learn(&mut self, player: usize, cells: &[i32], truth: f32, rate: f32) {
        let hidden = self.hidden(player, cells);
        let error = (truth - self.output(&hidden)).clamp(-LARGEST_ERROR, LARGEST_ERROR) * rate;
        let change: Layer = std::array::from_fn(|at| {
            (self.outputs[at] * error) & hidden[at].simd_gt(self.floors[at])
        });
        self.outputs = std::array::from_fn(|at| self.outputs[at] + hidden[at] * (0.3 * error));
        let inputs = &mut self.inputs[player * self.cells.len()..];
        for (input, &cell) in inputs.iter_mut().zip(&self.cells) {
            let weights = &mut input[(cells[cell] as usize).min(VALUES - 1)];
            *weights = std::array::from_fn(|at| weights[at] + change[at]);
        }
    }
}

fn layer(mut unit: impl FnMut(usize) -> f32) -> Layer {
    std::array::from_fn(|vector| f32x8::new(std::array::from_fn(|lane| unit(8 * vector + lane))))
}

/// A position in a game of practice. Its worth is for the first player, as the search counts.
struct Lesson {
    node: Child,
    /// By the guess at the best move.
    worth: f32,
    /// Whether that move was made.
    is_followed: bool,
}

impl Search<'_> {
    /// Plays games from a position until so many steps have been tried, ever more gently learning.
    pub fn practise(
        &mut self,
        guide: &mut Guide,
        root: &SavedState,
        steps: u64,
    ) -> Result<(), Halt> {
        let (mut lessons, mut tried) = (Vec::new(), 0);
        while tried < steps {
            self.glance()?;
            self.machine.load(root);
            self.children.clear();
            // A rule that fails may lie in a line that the proof has no need of.
            if let Err(halt) = self.practise_once(guide, &mut lessons)
                && !matches!(halt, Halt::Fault(_))
            {
                return Err(halt);
            }
            tried += 1 + lessons.iter().map(|lesson| lesson.node.moves as u64).sum::<u64>();
            let (rate, mut later) =
                (LEARNING_RATE * (1.05 - tried.min(steps) as f32 / steps as f32), None);
            for Lesson { node, worth, is_followed } in lessons.drain(..).rev() {
                let worth =
                    worth + HINDSIGHT * later.filter(|_| is_followed).map_or(0.0, |it| it - worth);
                let change = worth - (node.lead - node.banked) as f32;
                guide.learn(node.player, self.cells_of(&node), node.sign() as f32 * change, rate);
                later = Some(worth + node.banked as f32);
            }
        }
        Ok(())
    }

    fn practise_once(&mut self, guide: &mut Guide, lessons: &mut Vec<Lesson>) -> Result<(), Halt> {
        let mut next = self.glimpse(0);
        while lessons.len() < LONGEST_GAME {
            let node = self.keep(next);
            self.children.push(node);
            self.tick(node.moves as u64)?;
            let (sign, mut best) = (node.sign() as f32, (f32::MIN, 0));
            for step in 0..node.moves {
                let worth = match self.after(&node, step)? {
                    Next::Settled(value) => value as f32,
                    Next::Open(child) => child.guessed(Some(guide), self.machine.cells()),
                };
                if sign * worth >= best.0 {
                    best = (sign * worth, step);
                }
            }
            let explores = guide.random.below(100) < EXPLORING;
            let step = if explores { guide.random.below(node.moves) } else { best.1 };
            lessons.push(Lesson { node, worth: sign * best.0, is_followed: step == best.1 });
            let Next::Open(child) = self.after(&node, step)? else { break };
            next = child;
        }
        Ok(())
    }
}
