//! The first player's chance of winning the Royal Game of Ur, by plain value iteration on bit masks.
//! It shares nothing with the engine, so that it can check `gabata solve`.
//!
//!     rustc -O --edition 2024 benches/ur_values.rs -o target/ur_values && target/ur_values 4

#![allow(clippy::disallowed_methods, clippy::disallowed_macros)]

use std::collections::HashMap;

/// Squares are bits 1 to 14.
const MIDDLE_ROW: u16 = 0b1111_1111 << 5;
const ROSETTES: u16 = 1 << 4 | 1 << 8 | 1 << 14;
/// Of 16 falls of the four dice, how many give each throw.
const FALLS: [f64; 5] = [1.0, 4.0, 6.0, 4.0, 1.0];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Side {
    squares: u16,
    in_hand: u32,
}

/// The player to throw, and the other.
type Position = (Side, Side);

/// Where a move leads: the position, and whether the same player throws there.
type Move = (Position, bool);

impl Side {
    fn left(self) -> u32 {
        self.in_hand + self.squares.count_ones()
    }

    fn progress(self) -> u32 {
        (1..15).filter(|square| self.squares >> square & 1 == 1).sum()
    }
}

fn moves((mine, theirs): Position, throw: u32) -> Vec<Move> {
    let mut found = Vec::new();
    for from in (0..=15 - throw).filter(|_| throw > 0) {
        let (source, target) = (1_u16 << from, 1_u16 << (from + throw));
        let has_piece = if from == 0 { mine.in_hand > 0 } else { mine.squares & source != 0 };
        let hit = theirs.squares & MIDDLE_ROW & target;
        if has_piece && mine.squares & target == 0 && hit & ROSETTES == 0 {
            let squares = (mine.squares & !source | target) & !(1 << 15);
            let mine = Side { squares, in_hand: mine.in_hand - u32::from(from == 0) };
            let theirs =
                Side { squares: theirs.squares ^ hit, in_hand: theirs.in_hand + hit.count_ones() };
            let is_again = target & ROSETTES != 0;
            found.push((if is_again { (mine, theirs) } else { (theirs, mine) }, is_again));
        }
    }
    if found.is_empty() { vec![((theirs, mine), false)] } else { found }
}

/// Every side with so many pieces not yet borne off.
fn sides(left: u32) -> Vec<Side> {
    let side =
        |squares: u16| Some(Side { squares, in_hand: left.checked_sub(squares.count_ones())? });
    (0..1 << 15).step_by(2).filter_map(side).collect()
}

fn main() {
    let pieces = std::env::args().nth(1).and_then(|it| it.parse().ok()).unwrap_or(2);
    // Place 0 stands for every position in which the player to throw has lost.
    let (mut places, mut chances) = (HashMap::<Position, usize>::new(), vec![0.0]);
    for (more, fewer) in (1..=pieces).flat_map(|more| (1..=more).map(move |fewer| (more, fewer))) {
        let (mut stage, others) = (Vec::new(), sides(fewer));
        for a in sides(more) {
            for &b in others.iter().filter(|b| a.squares & b.squares & MIDDLE_ROW == 0) {
                stage.push((a, b));
                stage.extend((more != fewer).then_some((b, a)));
            }
        }
        stage.sort_by_cached_key(|(a, b)| std::cmp::Reverse(a.progress() + b.progress()));
        let first = chances.len();
        places.extend(stage.iter().copied().zip(first..));
        chances.resize(first + stage.len(), 0.5);
        let mut steps = Vec::new();
        for (position, throw) in stage.iter().flat_map(|&it| (0..5).map(move |throw| (it, throw))) {
            let place =
                |after: Position| if after.1.left() == 0 { 0 } else { places[&after] as u32 };
            steps.extend(
                moves(position, throw)
                    .into_iter()
                    .map(|(after, again)| (place(after), again, false)),
            );
            steps.last_mut().expect("every throw leads somewhere").2 = true;
        }
        while sweep(&steps, &mut chances, first) > 1e-13 {}
    }
    let start = Side { squares: 0, in_hand: pieces };
    println!("{:.11}", chances[places[&(start, start)]]);
}

/// Each step is a place, whether the same player throws there, and whether it is its throw's last.
/// Gives the largest change.
fn sweep(steps: &[(u32, bool, bool)], chances: &mut [f64], first: usize) -> f64 {
    let (mut throws, mut change) = (steps.split_inclusive(|step| step.2), 0.0_f64);
    for at in first..chances.len() {
        let worth = |&(place, is_again, _): &(u32, bool, bool)| {
            if is_again { chances[place as usize] } else { 1.0 - chances[place as usize] }
        };
        let each = FALLS.iter().zip(&mut throws);
        let chance = each
            .map(|(falls, moves)| falls * moves.iter().map(worth).fold(0.0, f64::max))
            .sum::<f64>()
            / 16.0;
        change = change.max((chance - std::mem::replace(&mut chances[at], chance)).abs());
    }
    change
}
