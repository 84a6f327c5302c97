//! The traced, the optimised and the plain program of a game must play the same games.

use super::Game;
use crate::{
    compile::Mode,
    machine::{Machine, Phase, Random},
    tests::readings,
};

const STEPS: usize = 600;

fn all_games() -> impl Iterator<Item = Game> {
    let built_in = crate::tests::swept().map(|game| Game::load(game.name).unwrap());
    built_in.chain(crate::tests::mechanisms())
}

fn observed(machine: &mut Machine) -> impl PartialEq + std::fmt::Debug + use<> {
    let steps = (0..machine.count()).map(|step| (machine.label(step), machine.weight(step)));
    let steps: Vec<_> = steps.collect();
    (machine.phase(), machine.player(), steps, machine.position(), machine.evaluation(0).unwrap())
}

#[test]
fn every_mode_plays_the_same_games() {
    for game in all_games().flat_map(readings) {
        let modes = [Mode::Plain, Mode::Optimised, Mode::Traced];
        let mut machines = modes.map(|mode| Machine::new(game.compiled(mode).unwrap()));
        for seed in 0..3 {
            let mut random = Random::new(seed, 0);
            machines.iter_mut().for_each(|machine| machine.start().unwrap());
            for number in 0..STEPS {
                let [plain, optimised, traced] = machines.each_mut().map(observed);
                assert_eq!(plain, optimised, "{game:?}, seed {seed}, step {number}");
                assert_eq!(plain, traced, "{game:?}, seed {seed}, step {number}");
                if machines[0].phase() == Phase::Over {
                    break;
                }
                let step = machines[0].random_step(&mut random);
                for machine in &mut machines {
                    // A state must hold all that the rest of the turn needs.
                    let state = machine.state();
                    machine.playout(&mut random.clone(), 3).unwrap();
                    machine.load(&state);
                    machine.step(step).unwrap();
                }
            }
        }
    }
}

#[test]
fn a_playout_is_the_same_game_as_single_random_steps() {
    for game in all_games() {
        let mut machine = Machine::new(game.optimised().unwrap());
        machine.start().unwrap();
        let playout = machine.playout(&mut Random::new(7, 1), STEPS as u64).unwrap();
        let (whole, mut random) = (machine.state(), Random::new(7, 1));
        machine.start().unwrap();
        for _ in 0..playout.decisions + playout.throws {
            machine.step(machine.random_step(&mut random)).unwrap();
        }
        assert_eq!(machine.state(), whole, "{game:?}");
    }
}

#[test]
fn a_long_game_on_a_large_board_goes_back_beyond_the_states_that_it_keeps() {
    let rules = "game \"T\"\nplayers A, B\nsites row: 9000\ncounters men for each player\n\
                 turn { choose n in 1..2; my.men(row[turns + 1]) = n }";
    let (mut play, mut positions) = (Game::from_text(rules).unwrap().start().unwrap(), Vec::new());
    for step in 0..400 {
        positions.push(play.position());
        play.take(step % 3 % 2).unwrap();
    }
    for steps in [399, 200, 20] {
        play.rewind(steps).unwrap();
        assert!(play.position() == positions[steps] && play.steps().len() == steps);
        assert!(play.turn_start().position == Some(&positions[steps]));
    }
}

#[test]
fn a_steady_playout_allocates_nothing() {
    for name in crate::tests::swept().map(|game| game.name) {
        let program = Game::load(name).unwrap().optimised().unwrap();
        #[cfg(feature = "native")]
        let program = crate::machine::native_tests::as_usual(&program);
        let mut machine = Machine::new(program);
        let mut play = || {
            for number in 0..5 {
                machine.start().unwrap();
                machine.playout(&mut Random::new(1, number), STEPS as u64).unwrap();
            }
        };
        // The first games grow the buffers.
        play();
        assert_eq!(allocation_counter::measure(play).count_total, 0, "{name}");
    }
}
