//! Native code must do just what the interpreter does: the same steps, states, fuel and faults.

use std::sync::Arc;

use super::{Part, code::Code, sample::Sample};
use crate::{
    Game, Host, catalogue,
    machine::{Cause, FUEL, Fault, Machine, Phase, Program, Random},
    tests::{mechanisms, programs, readings},
};

const PARTS: [Part; 2] = [Part::Play, Part::Questions];
/// Enough for most steps, and then so little that it runs out in all kinds of places.
const FUELS: [i64; 8] = [300_000, 300_000, 300_000, 300_000, 2_000, 900, 500, 300];

/// A copy of a program that has been compiled at once, by the sample given.
fn compiled(
    program: &Program,
    sample: impl Fn(&Arc<Program>, Part) -> Option<Sample>,
) -> Arc<Program> {
    let program = Arc::new(program.clone());
    for part in PARTS {
        let code = sample(&program, part).and_then(|sample| Code::of(&program, part, &sample));
        program.native.0[part as usize].code.get_or_init(|| code);
        program.native.0[part as usize].whole.get_or_init(|| None);
    }
    program
}

pub fn as_usual(program: &Program) -> Arc<Program> {
    compiled(program, |program, part| Some(Sample::of(program, part)))
}

/// As if every instruction ran and no branch could be foreseen, so that all is compiled and merged.
fn in_full(program: &Program) -> Arc<Program> {
    let size = program.code.len();
    compiled(program, |_, _| {
        Some(Sample { is_whole: true, runs: vec![2; size], jumps: vec![1; size] })
    })
}

fn is_native(program: &Program, part: Part) -> bool {
    program.native.0[part as usize].code.get().is_some_and(Option::is_some)
}

/// All that can be seen of one game: a few single steps, then a stretch of a playout, and so on.
fn story(machine: &mut Machine, seed: u64, told: &mut Vec<String>) -> Result<(), Fault> {
    let mut random = Random::new(seed, 0);
    machine.start()?;
    for stretch in [0, 0, 1, 0, 5, 0, 0, 30, 0, 0, 100, 0, 600, 0] {
        if machine.phase() == Phase::Over {
            break;
        }
        let done = machine.playout(&mut random, stretch)?;
        let (fuel, state) = (machine.memory.fuel, machine.state());
        let players = 0..machine.program.board.players.len();
        let answers: Vec<_> =
            players.map(|it| (machine.score(it), machine.evaluation(it))).collect();
        told.push(format!(
            "{done:?} {fuel} {:?} {} {answers:?}",
            state.words(),
            state.history_key()
        ));
        machine.load(&state);
        machine.step(machine.random_step(&mut random))?;
    }
    told.push(format!("{:?} {}", machine.state().words(), random.bits()));
    Ok(())
}

/// Plays a game with each amount of fuel on the interpreter and on some native programs. Gives the
/// faults that were met.
fn compare(name: &str, program: &Program, natives: &[Arc<Program>], fuels: &[i64]) -> Vec<Cause> {
    let games = |program: &Arc<Program>| -> Vec<_> {
        let mut machine = Machine::new(program.clone());
        let game = |(seed, &fuel)| {
            let mut told = Vec::new();
            machine.set_fuel(fuel);
            (story(&mut machine, seed, &mut told).err(), told)
        };
        (0..).zip(fuels).map(game).collect()
    };
    let interpreted = games(&compiled(program, |_, _| None));
    for native in natives {
        for (seed, (game, expected)) in games(native).iter().zip(&interpreted).enumerate() {
            for (moment, expected) in game.1.iter().zip(&expected.1) {
                assert_eq!(moment, expected, "seed {seed} of {name}");
            }
            assert_eq!(game, expected, "seed {seed} of {name}");
        }
    }
    interpreted.into_iter().filter_map(|(fault, _)| Some(fault?.cause)).collect()
}

/// For a program that may be wrong in any way.
pub fn compare_closely(name: &str, program: &Program) -> Vec<Cause> {
    let whole =
        |program: &Arc<Program>, part| Some(Sample { is_whole: true, ..Sample::of(program, part) });
    let natives = [compiled(program, whole), in_full(program)];
    assert!(is_native(&natives[1], Part::Play), "{name}");
    compare(name, program, &natives, &FUELS)
}

#[test]
fn every_game_with_every_option_value_plays_alike() {
    let host = Host::system();
    host.share_out(host.cores(), catalogue::GAMES.iter(), |listing| {
        for game in readings(Game::load(listing.name).unwrap()) {
            let (name, program) = (format!("{game:?}"), game.optimised().unwrap());
            let native = as_usual(&program);
            // Sixteen players with code of their own can be more than is worth compiling.
            assert!(is_native(&native, Part::Play) || program.code.len() > 10_000, "{name}");
            compare(&name, &program, &[native], &[FUEL, FUEL, FUEL, 1_500]);
        }
    });
}

#[test]
fn rare_code_and_observed_games_play_alike() {
    let settled = crate::tests::swept().map(|game| Game::load(game.name).unwrap());
    for game in settled.chain(mechanisms()) {
        compare_closely(game.title(), &game.observed().optimised().unwrap());
    }
}

#[test]
fn generated_programs_play_and_fail_alike() {
    let (mut met, mut games) = (Vec::new(), 0);
    for text in (0..400).map(programs::of_any_kind).chain((0..100).map(programs::looking_ahead)) {
        // Some faults are found while compiling.
        if let Ok(program) = Game::from_text(&text).and_then(|game| game.optimised()) {
            met.extend(compare_closely(&text, &program));
            games += FUELS.len();
        }
    }
    use Cause::*;
    for cause in [
        Overflow,
        DivisionByZero,
        NoSuchItem,
        NotInList,
        TooFewCounters,
        Endless,
        TooDeep,
        NoMove,
        SameLabel,
    ] {
        assert!(met.contains(&cause), "no program met {cause:?}");
    }

    assert!(games - met.len() > 1_000, "of {games} games, {} failed", met.len());
}

#[test]
fn only_a_long_job_is_compiled() {
    let program = Game::load("kalah").unwrap().optimised().unwrap();
    let mut machine = Machine::new(program.clone());
    let mut play = |number| {
        machine.start().unwrap();
        machine.playout(&mut Random::new(0, number), 1_000).unwrap();
        is_native(&program, Part::Play)
    };
    assert!(!(0..1_000).any(&mut play));
    assert!((0..100_000_000).any(&mut play));
    assert!(!is_native(&program, Part::Questions));
}

#[test]
fn what_the_sample_missed_is_compiled_once_it_is_needed() {
    let rules = "game \"Late\"\nplayers A\nsites row: 2\nvariable total = 0\nturn {\nchoose n in 1..2\n\
             if turns > 5000 { for each in 1..50 { total = (total + each * n) mod 99 } } }";
    let program = Game::from_text(rules).unwrap().optimised().unwrap();
    let (mut machine, mut random) = (Machine::new(program.clone()), Random::new(0, 0));
    machine.start().unwrap();
    let is_whole = |_| {
        machine.playout(&mut random, 1_000).unwrap();
        program.native.0[Part::Play as usize].whole.get().is_some_and(Option::is_some)
    };
    assert!((0..100_000).any(is_whole));
}

#[test]
#[cfg(target_os = "linux")]
#[expect(clippy::disallowed_methods, reason = "only the system knows what is mapped")]
fn code_is_freed_with_its_program() {
    let executable = || -> usize {
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        let own = maps.lines().filter(|line| line.contains(" r-xp ") && !line.contains(['/', '[']));
        let address = |hex| usize::from_str_radix(hex, 16).unwrap();
        let ranges = own.filter_map(|line| line.split(' ').next()?.split_once('-'));
        ranges.map(|(from, to)| address(to) - address(from)).sum()
    };
    let program = Game::load("oware").unwrap().optimised().unwrap();
    let copies: Vec<_> = (0..60).map(|_| in_full(&program)).collect();
    // Other tests come and go meanwhile, but hold far less than this.
    let held = executable();
    drop(copies);
    assert!(executable() + (1 << 20) < held);
}
