//! `gabata solve`

use std::{cmp::Ordering, time::Duration};

use indicatif::{HumanBytes, HumanCount, ProgressBar};
use serde_json::json;

use super::{GameArguments, Verdict, interrupt, output};
use crate::{
    machine::Phase,
    play::Play,
    search::solve::{Allowance, Progress, Solution, Value, solve},
    syntax::listed,
};

const INEXACT: &str = "the rules ask whether a position has come up before, and this answer does not \
    follow that in full";

const UNCONVERGED: &str = "the chances have not converged, since some way out of a circle is very \
                           unlikely; only their bounds are known";

/// Find the exact value and the best moves of a game for one or two players
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gabata solve kalah --set holes=4 --set seeds=3\n  \
    gabata solve royal-game-of-ur --set pieces=2\n  \
    gabata solve kalah --position \"South 0 0 3 1 2 1; North 2 0 1 0 4 1\"")]
pub struct Arguments {
    #[command(flatten)]
    game: GameArguments,
    /// Start from this position, as `position` prints it in `play`
    #[arg(long)]
    position: Option<String>,
    /// The most memory to use: megabytes, or a number with M or G
    #[arg(long, value_name = "SIZE", default_value = "2G", value_parser = size)]
    memory: usize,
    /// The most time to take: seconds, or a number with s, m or h
    #[arg(long, default_value = "5m", value_parser = time)]
    time: Duration,
    /// Follow rules about repetition exactly, however long it takes
    #[arg(long)]
    exact: bool,
    /// How many threads a large game may take [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

/// A positive number, times the worth of the unit after it.
fn measure(typed: &str, units: &[(&str, f64)]) -> Option<f64> {
    let number = typed.trim_end_matches(char::is_alphabetic);
    let (_, worth) =
        units.iter().find(|(unit, _)| unit.eq_ignore_ascii_case(&typed[number.len()..]))?;
    number.trim().parse().ok().map(|number: f64| number * worth).filter(|&amount| amount > 0.0)
}

fn size(typed: &str) -> Result<usize, &'static str> {
    let units = [
        ("", 1.0),
        ("m", 1.0),
        ("mb", 1.0),
        ("mib", 1.0),
        ("g", 1024.0),
        ("gb", 1024.0),
        ("gib", 1024.0),
    ];
    let megabytes = measure(typed, &units).filter(|&megabytes| megabytes >= 1.0);
    megabytes
        .map(|it| (it * f64::from(1 << 20)) as usize)
        .ok_or("write it as 500M or 4G; the least is 1M")
}

fn time(typed: &str) -> Result<Duration, &'static str> {
    let seconds =
        measure(typed, &[("", 1.0), ("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0)]);
    seconds.and_then(|it| Duration::try_from_secs_f64(it).ok()).ok_or("write it as 30s, 5m or 2h")
}

pub fn run(arguments: Arguments) -> Verdict {
    let play = arguments.game.start(arguments.position.as_deref())?;
    let allowance = Allowance {
        memory: arguments.memory,
        time: arguments.time,
        exact: arguments.exact,
        threads: arguments.threads.map(usize::from),
    };
    // It draws on standard error, and only if that is a terminal.
    let spinner = ProgressBar::new_spinner();
    let mut show = |progress: &Progress| {
        let bounds = progress.bounds().map_or(String::new(), |bounds| format!(", margin {bounds}"));
        let (positions, memory) =
            (HumanCount(progress.positions), HumanBytes(progress.memory as u64));
        spinner.set_message(format!("{}: {positions} positions, {memory}{bounds}", progress.doing));
        spinner.tick();
    };
    let solved = solve(&play.state()?, allowance, interrupt::host(), &mut show);
    spinner.finish_and_clear();
    let solution = solved?;
    if arguments.json {
        output::print_line(as_json(&play, &solution))?;
    } else {
        output::print_line(in_words(&play, &solution).join("\n"))?;
    }
    Ok(true)
}

fn as_json(play: &Play, solution: &Solution) -> serde_json::Value {
    let mut answer = json!({
        "player": play.player(),
        "best": solution.best,
        "best_is_complete": solution.has_all_best,
        "exact": solution.is_exact,
        "positions": solution.positions,
    });
    match solution.value {
        Value::Certain { outcome, margin } => {
            answer["outcome"] = json!(["loss", "draw", "win"][(outcome as i8 + 1) as usize]);
            answer["line"] = json!(solution.line);
            if let Some(margin) = margin {
                answer["margin"] = json!(margin);
                answer["best_for_margin"] =
                    json!(solution.best_for_margin.as_ref().unwrap_or(&solution.best));
            }
            if play.game().players().len() == 1 {
                answer["only_solution"] = json!(solution.is_only_solution);
            }
        }
        Value::Chances([first, second]) => {
            answer["win_probability"] = json!(first);
            answer["loss_probability"] =
                json!(if play.game().players().len() == 1 { 1.0 - first } else { second });
            let steps = solution.steps.iter();
            answer["steps"] = steps
                .map(|step| json!({ "label": step.label, "win_probability": step.chances[0], "best": step.best }))
                .collect();
        }
    }
    if let Some([first, second]) = solution.bounds {
        let lost = if play.game().players().len() == 1 {
            [1.0 - first[1], 1.0 - first[0]]
        } else {
            second
        };
        (answer["win_probability_bounds"], answer["loss_probability_bounds"]) =
            (json!(first), json!(lost));
    }
    if !solution.is_exact {
        answer["warning"] = json!(doubts(solution).join("; "));
    }
    answer
}

fn doubts(solution: &Solution) -> Vec<&'static str> {
    let doubts = [(!solution.minds_history, INEXACT), (solution.bounds.is_some(), UNCONVERGED)];
    doubts.into_iter().filter_map(|(applies, doubt)| applies.then_some(doubt)).collect()
}

fn in_words(play: &Play, solution: &Solution) -> Vec<String> {
    let names = play.game().players();
    let (mover, either) =
        (&names[play.player()], |moves: &[String]| listed(moves.iter().map(String::as_str), "or"));
    let mut lines = vec![match solution.bounds {
        None => headline(names, solution.value),
        Some(bounds) => {
            let each = names.iter().zip(bounds).map(|(name, [least, most])| {
                format!("{name} wins with a probability from {least:.9} to {most:.9}")
            });
            format!("With best play {}.", listed(each, "and"))
        }
    }];
    if !solution.best.is_empty() {
        let more =
            if solution.has_all_best { "" } else { " (there was no time to test the others)" };
        lines.push(format!("Best for {mover}: {}{more}", either(&solution.best)));
    }
    lines.extend(
        solution
            .best_for_margin
            .iter()
            .map(|best| format!("Best for the score alone: {}", either(best))),
    );
    if !solution.line.is_empty() {
        let title =
            if solution.is_only_solution { "The only solution" } else { "A line of best play" };
        lines.push(format!("{title}: {}", solution.line.join(" ")));
    }
    if !solution.steps.is_empty() {
        let kind = if play.phase() == Phase::Throw { "throw" } else { "move" };
        lines.push(format!("{mover}'s chance after each {kind}:"));
    }
    let width = solution.steps.iter().map(|step| step.label.chars().count()).max().unwrap_or(0);
    for step in &solution.steps {
        let then = if step.best.is_empty() {
            String::new()
        } else {
            format!("  then {}", either(&step.best))
        };
        lines.push(format!("  {:width$}  {:.9}{then}", step.label, step.chances[play.player()]));
    }
    if !solution.is_exact {
        let advice = if solution.minds_history { "" } else { " Try --exact." };
        lines.push(format!("Not exact: {}.{advice}", doubts(solution).join("; ")));
    }
    lines
}

fn headline(names: &[String], value: Value) -> String {
    let first = &names[0];
    match (value, names.get(1)) {
        (Value::Chances([wins, _]), None) => {
            format!("With best play {first} wins with probability {wins:.9}.")
        }
        (Value::Chances([wins, loses]), Some(second)) => {
            format!(
                "With best play {first} wins with probability {wins:.9}, and {second} with {loses:.9}."
            )
        }
        (Value::Certain { outcome, margin }, None) => {
            let score =
                margin.map_or(String::new(), |score| format!(" The best score is {score}."));
            format!("{first} {} win.{score}", if outcome.is_gt() { "can" } else { "cannot" })
        }
        (Value::Certain { outcome, margin }, Some(second)) => {
            let result = match outcome {
                Ordering::Greater => format!("{first} wins"),
                Ordering::Equal => "the game is a draw".to_string(),
                Ordering::Less => format!("{second} wins"),
            };
            let margin = match margin {
                Some(margin) if margin.cmp(&0) != outcome => {
                    format!(". If both play only for the score, {first}'s margin is {margin}")
                }
                Some(0) | None => String::new(),
                Some(margin) => format!(" by {}", margin.abs()),
            };
            format!("With best play {result}{margin}.")
        }
    }
}
