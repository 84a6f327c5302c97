//! Mutants of game files: through the compiler, and then into play.

use std::collections::HashSet;

use super::{
    campaign,
    mutation::{Mutator, pick},
    texts,
};
use crate::{
    catalogue,
    compile::Mode,
    machine::{Cause, Fault, Instr, Machine, Phase, Program, Random},
    play::{Error, Game, Play},
    record::{json, notation, position, saved},
    rule_book,
    syntax::{Span, format::formatted, text},
    tests::programs,
    verify::examples,
    view::{board, diagnostic, graph, narration, svg},
};

const STEPS: usize = 300;
/// The steps that are also told, drawn and written down.
const STEPS_TOLD: usize = 40;
/// Far less than a real game has, so that an endless mutant takes little time.
const FUEL: i64 = 300_000;

fn sound_games() -> Vec<String> {
    let built_in = crate::tests::swept().map(|file| file.text.to_string());
    built_in.chain(texts("tests/mechanisms", "game")).collect()
}

/// Without the comments and examples, where a change would be wasted.
fn rules_only(game: &str) -> String {
    let rules = game.split("\nexample ").next().unwrap_or(game).split_inclusive('\n');
    rules.filter(|line| !line.trim_start().starts_with("//")).collect()
}

/// A game with a mutant in place of one rule of a library that it may use.
fn with_library_rule(game: &str, mutator: &mut Mutator) -> String {
    let names: HashSet<&str> = game.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
    let used = catalogue::LIBRARIES.iter().filter(|&catalogue::Library { name, .. }| {
        names.contains(name) || *name == "sowing" && names.contains("seeds") || *name == "basics"
    });
    let libraries: Vec<String> = used.map(|library| rules_only(library.text)).collect();
    let rules = libraries.iter().flat_map(|library| library.split("\nexport rule ").skip(1));
    let rules: Vec<&str> = rules.filter_map(|rule| rule.split("\n\n").next()).collect();
    let rule = *pick(mutator.random, &rules);
    format!("{game}\nreplace rule {}\n", mutator.gently(rule))
}

pub fn render(error: Error) {
    assert!(!error.to_string().is_empty() && !diagnostic::render(&error.problems, true).is_empty());
    assert!(!error.to_string().contains("this could not be read"), "{error}");
    let steers_a_terminal = |letter: char| letter.is_control() && !"\n\t".contains(letter);
    assert!(!diagnostic::render(&error.problems, false).contains(steers_a_terminal), "{error:?}");
}

#[test]
fn the_compiler_survives_any_file() {
    let libraries = catalogue::LIBRARIES.iter().map(|file| file.text.to_string());
    let files = [sound_games(), libraries.collect(), texts("tests/faulty", "game")].concat();
    let input = |random: &mut Random| {
        let file = pick(random, &files);
        let file = if random.below(4) == 0 { file.clone() } else { rules_only(file) };
        Mutator { random, others: &files }.roughly(&file)
    };
    campaign::run("compiler", 150, input, |bytes| {
        let Ok(text) = text::decode(bytes) else { return false };
        if let Ok(once) = formatted(0, &text) {
            assert!(formatted(0, &once).as_ref() == Ok(&once), "formatting again changes it");
        }
        let Ok(game) = Game::from_text(&text).map_err(render) else { return false };
        diagnostic::render(&game.book().problems(game.book().warnings.clone()), false);
        for format in [rule_book::Format::Markdown, rule_book::Format::Html] {
            assert!(!rule_book::reference(&game, format).is_empty());
            rule_book::teaching(&game, format).ok();
        }
        graph::mermaid(&game).map_err(render).ok();
        examples::misspellings(&game);
        true
    });
}

/// Makes mutants of which many compile.
fn gentle_mutants() -> impl Fn(&mut Random) -> Vec<u8> {
    let files: Vec<String> = sound_games().iter().map(|game| rules_only(game)).collect();
    move |random: &mut Random| {
        let (file, is_library) = (pick(random, &files), random.below(3) == 0);
        let mut mutator = Mutator { random, others: &files };
        let text =
            if is_library { with_library_rule(file, &mut mutator) } else { mutator.gently(file) };
        text.into_bytes()
    }
}

#[test]
#[cfg(feature = "native")]
fn whatever_compiles_plays_alike_in_native_code() {
    campaign::run("native", 300, gentle_mutants(), |bytes| {
        let game = Game::from_text(str::from_utf8(bytes).unwrap());
        let program = game.and_then(|game| game.optimised());
        program.map(|it| crate::machine::native_tests::compare_closely("a mutant", &it)).is_ok()
    });
}

#[test]
fn whatever_compiles_plays_alike_in_every_mode() {
    campaign::run("play", 100, gentle_mutants(), |bytes| {
        let Ok(game) = Game::from_text(str::from_utf8(bytes).unwrap()) else { return false };
        let mut random = Random::new(bytes.len() as u64, 0);
        let game = with_some_option(&game, &mut random).unwrap_or(game);
        if let Some(steps) = play_in_every_mode(&game, &mut random) {
            tell(&game, &steps, &mut random).map_err(render).ok();
        }
        true
    });
}

#[test]
fn generated_programs_play_alike_in_every_mode() {
    let (mut sifting, mut keeping_few, mut steps) = (0, 0, 0);
    for text in (0..100).map(programs::of_any_kind).chain((0..400).map(programs::looking_ahead)) {
        // Some faults are found while compiling.
        let Ok(game) = Game::from_text(&text) else { continue };
        let Some(played) = play_in_every_mode(&game, &mut Random::new(0, 0)) else { continue };
        let program = game.optimised().unwrap();
        sifting += usize::from(!program.sieves.is_empty());
        keeping_few +=
            usize::from(program.code.iter().any(|it| matches!(it, Instr::SupposeFew { .. })));
        steps += played.len();
    }
    assert!(sifting > 100 && keeping_few > 50 && steps > 20_000, "{sifting} {keeping_few} {steps}");
}

fn with_some_option(game: &Game, random: &mut Random) -> Option<Game> {
    let options = &game.book().options;
    let option = options.get(random.below(2 * options.len()))?;
    let value = option.written(*pick(random, &option.samples()));
    game.with_option(&option.name.text, &value).ok()
}

/// How much work and memory a rule takes depends on the mode.
fn is_limit(cause: Cause) -> bool {
    matches!(cause, Cause::Endless | Cause::OutOfMemory | Cause::TooDeep)
}

/// Plays one random game on a machine of each mode. Gives the steps that met no fault, or nothing
/// if the game cannot begin.
fn play_in_every_mode(game: &Game, random: &mut Random) -> Option<Vec<usize>> {
    let programs = [Mode::Plain, Mode::Optimised, Mode::Traced].map(|mode| game.compiled(mode));
    let mut machines = Vec::new();
    for program in programs {
        let too_large = |error: Error| assert!(error.message().contains(" too "), "{error}");
        machines.push(Machine::new(program.map_err(too_large).ok()?));
    }
    machines.iter_mut().for_each(|machine| machine.set_fuel(FUEL));
    machines[2].trace().listening = true;
    agreed(game, &mut machines, "start", |machine| machine.start())?;
    let mut steps = Vec::new();
    while steps.len() < STEPS && agreed(game, &mut machines, "state", observed).is_some() {
        if machines[0].phase() == Phase::Over {
            break;
        }
        let step = machines[0].random_step(random);
        let take = |machine: &mut Machine| {
            let state = machine.state();
            machine.playout(&mut random.clone(), (steps.len() % 8 / 7 * 3) as u64)?;
            machine.load(&state);
            machine.trace().take_events();
            machine.step(step)
        };
        let Some(()) = agreed(game, &mut machines, "step", take) else { break };
        steps.push(step);
    }
    Some(steps)
}

/// Only the traced program works out the values in what is said.
fn is_in_a_text(game: &Game, program: &Program, fault: &Fault) -> bool {
    fault.origins.iter().flat_map(|&origin| program.chain(origin)).any(|origin| {
        let before =
            game.book().sources.text(Span { start: 0, end: origin.span.start, ..origin.span });
        before.rsplit('\n').next().is_some_and(|line| line.matches('"').count() % 2 == 1)
    })
}

fn agreed<T: PartialEq + std::fmt::Debug>(
    game: &Game,
    machines: &mut [Machine],
    what: &str,
    act: impl Fn(&mut Machine) -> Result<T, Fault>,
) -> Option<T> {
    let mut results = Vec::new();
    for machine in machines {
        match act(machine) {
            Err(fault) if is_limit(fault.cause) => return None,
            Err(fault) if is_in_a_text(game, machine.program(), &fault) => return None,
            result => results.push(result.map_err(|fault| fault.message())),
        }
    }
    let causes: Vec<_> = results.iter().map(|result| result.as_ref().err()).collect();
    assert!(causes.iter().all(|it| *it == causes[0]), "{what}: {causes:?} in the three modes");
    assert!(results.iter().all(|it| *it == results[0]), "the modes differ in {what}: {results:?}");
    results.pop()?.ok()
}

fn observed(machine: &mut Machine) -> Result<impl PartialEq + std::fmt::Debug + use<>, Fault> {
    let steps = (0..machine.count().min(50)).map(|it| (machine.label(it), machine.weight(it)));
    let offer = (machine.phase(), machine.player(), machine.count(), steps.collect::<Vec<_>>());
    Ok((offer, machine.position(), machine.score(0)?, machine.evaluation(0)?))
}

/// Plays the steps as a person would, with all that is shown on the way.
fn tell(game: &Game, steps: &[usize], random: &mut Random) -> Result<(), Error> {
    let mut play = game.start()?;
    let style = narration::Style { colour: true, details: true, rules: true, viewer: Some(0) };
    for &step in steps.iter().take(random.below(STEPS_TOLD)) {
        let wrong = format!("{}{}", random.below(14), pick(random, &["", "/3", "-1"]));
        render(play.refuse(&wrong));
        play.take(step)?;
        assert!(!narration::step(game, play.steps().last().unwrap(), style).is_empty());
    }
    assert!(!narration::status(&play).is_empty() && !json::state(&play).is_empty());
    let before = (play.position(), play.legal().to_vec());
    notation::readings(&mut play, "6/1 2").map_err(render).ok();
    assert!(before == (play.position(), play.legal().to_vec()), "trying a line changed the game");
    assert!(saved::is_record(&saved::write(&play).unwrap()));
    read_back(&play);
    board::text(game, &play.position(), play.player(), true)?;
    svg::diagram(&play, play.player()).map(drop)
}

pub fn read_back(play: &Play) {
    let written = position::write(play);
    match position::read(play.game(), &written) {
        Ok(again) => assert!(again.position() == play.position(), "`{written}` reads otherwise"),
        // A mutant may well break its own invariants.
        Err(error) => assert!(!play.game().book().invariants.is_empty(), "unreadable: {error}"),
    }
}
