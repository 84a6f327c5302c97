//! `gabata solve`, against known answers and against games small enough to work out by hand.

use crate::common::{Folder, Output, gabata};
use gabata::{Game, Play};
use serde_json::{Value, json};

fn solve(arguments: &str) -> Value {
    let arguments: Vec<&str> =
        ["solve", "--json"].into_iter().chain(arguments.split(' ')).collect();
    answer(gabata(&arguments, ""))
}

fn answer(output: Output) -> Value {
    assert_eq!(output.status, 0, "{}", output.stderr);
    output.json().remove(0)
}

fn run_on(rules: &str, arguments: &[&str]) -> Output {
    let folder = Folder::new();
    folder.write("test.game", format!("game \"Test\"\n{rules}"));
    folder.run(&[&["solve", "test.game"], arguments].concat(), "")
}

fn solve_rules(rules: &str) -> Value {
    answer(run_on(rules, &["--json"]))
}

fn assert_close(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() < 1e-8, "{value} is not {expected}");
}

#[test]
fn kalah_has_its_known_values() {
    // Holes, seeds, and the margin without and with the empty capture, from an independent solver.
    let known = [
        (1, 2, -2, -2),
        (1, 3, 6, 6),
        (2, 4, -10, -12),
        (3, 1, 0, 0),
        (3, 4, 2, 2),
        (4, 3, 6, 8),
        (6, 2, 6, 10),
    ];
    for (holes, seeds, without, with) in known {
        for (rule, margin) in [("no", without), ("yes", with)] {
            let game =
                format!("kalah --set holes={holes} --set seeds={seeds} --set empty_capture={rule}");
            let (found, outcome) =
                (solve(&game), ["loss", "draw", "win"][(i32::signum(margin) + 1) as usize]);
            assert_eq!(
                (&found["margin"], &found["outcome"]),
                (&json!(margin), &json!(outcome)),
                "{game}"
            );
            assert_eq!(found["exact"], true);
        }
    }
}

#[test]
fn a_large_game_has_one_value_on_any_number_of_threads() {
    let on = |threads| {
        solve(&format!("kalah --set holes=5 --set empty_capture=yes --threads {threads}"))
    };
    let (one, three) = (on(1), on(3));
    assert!(one["positions"].as_u64().unwrap() > 300_000, "{one}");
    assert_eq!((&one["margin"], &three["margin"]), (&json!(12), &json!(12)));
    assert_eq!(one["best"], three["best"]);
    assert_eq!(one, on(1));
}

/// The outcome and the margin by plain minimax, each played for on its own.
fn minimax(play: &mut Play) -> [i64; 2] {
    if let Some(outcome) = play.outcome() {
        let won = |player| i64::from(outcome.winners.contains(&player));
        return [won(0) - won(1), outcome.scores.as_ref().map_or(0, |it| it[0] - it[1])];
    }
    let better = if play.player() == 0 { i64::max } else { i64::min };
    let values = play.legal().to_vec().into_iter().map(|label| {
        play.apply(&label).unwrap();
        let value = minimax(play);
        play.undo();
        value
    });
    values.reduce(|a, b| [better(a[0], b[0]), better(a[1], b[1])]).unwrap()
}

#[test]
fn variants_agree_with_plain_minimax() {
    for change in [
        "",
        "replace rule fullest_store_wins() { highest_wins([0 - p.score for p in players]) }",
        "replace turn { previous()\nseeds(my.store) += 1 }",
        "replace turn { previous()\nif seeds(my.store) > 3 { win } }",
        "replace turn { previous()\nif turns > 5 { count_own_rows() } }",
        "replace score = 900_000 * seeds(my.store)",
        "replace turn { if seen(seeds(my.row), mover) { lose }\nprevious() }",
    ] {
        let rules = format!("extends kalah\ndefault holes = 3\ndefault seeds = 2\n{change}");
        let mut play =
            Game::from_text(&format!("game \"Test\"\n{rules}")).unwrap().start().unwrap();
        let ([outcome, margin], found) = (minimax(&mut play), solve_rules(&rules));
        assert_eq!(found["outcome"], ["loss", "draw", "win"][(outcome + 1) as usize], "{change}");
        assert_eq!((&found["margin"], &found["exact"]), (&json!(margin), &json!(true)), "{change}");
        let mut keeps = |label: &String| {
            play.apply(label).unwrap();
            let value = minimax(&mut play);
            play.undo();
            value[1] == margin
        };
        let best: Vec<String> =
            ["1", "2", "3"].map(String::from).into_iter().filter(&mut keeps).collect();
        assert_eq!(found["best_for_margin"], json!(best), "{change}");
    }
}

#[test]
fn the_line_ends_with_the_margin() {
    let found = solve("kalah --set holes=4 --set seeds=3 --memory 1M");
    let game = Game::load("kalah").unwrap().with_option("holes", "4").unwrap();
    let mut play = game.with_option("seeds", "3").unwrap().start().unwrap();
    for label in found["line"].as_array().unwrap() {
        play.apply(label.as_str().unwrap()).unwrap();
    }
    assert_eq!(play.outcome().unwrap().scores, Some(vec![15, 9]));
}

#[test]
fn a_position_is_valued_for_the_first_player_whoever_moves() {
    // North's 6 ends in the store, and 5 then takes South's three; 5 first takes nothing.
    let position = "South 3 0 0 0 0 1; North 0 0 0 0 1 1; North to move";
    let found = answer(gabata(&["solve", "kalah", "--position", position, "--json"], ""));
    assert_eq!((&found["outcome"], &found["margin"]), (&json!("loss"), &json!(-4)));
    assert_eq!((&found["player"], &found["best"]), (&json!(1), &json!(["6"])));
}

#[test]
fn a_position_brings_its_options() {
    let position = "set holes = 1; South 1; North 3";
    let found = answer(gabata(&["solve", "kalah", "--position", position, "--json"], ""));
    assert_eq!(found["margin"], -2);
}

#[test]
fn tchuka_ruma_has_one_solution() {
    let output = gabata(&["solve", "tchuka-ruma"], "");
    assert!(output.stdout.contains("The only solution: 3 4 3 4 2 4\n"), "{}", output.stdout);
}

#[test]
fn ur_with_two_pieces_has_its_known_value() {
    let found = solve("royal-game-of-ur --set pieces=2");
    assert_close(&found["win_probability"], 0.518_572_907);
    assert_close(&found["loss_probability"], 1.0 - 0.518_572_907);
}

#[test]
fn chance_is_weighed_and_a_draw_is_no_win() {
    // Whoever throws wins one time in four and draws one in four: p = 1/4 + p/4, and q = p/2.
    let found = solve_rules(
        "players A, B\nturn { let lot = throw odds(1: 1, 2: 1, 3: 2)\nif lot == 1 { win }\nif lot == 2 { draw } }",
    );
    assert_close(&found["win_probability"], 1.0 / 3.0);
    assert_close(&found["loss_probability"], 1.0 / 6.0);

    let found = solve_rules(
        "players A\nturn { choose n in 2..4\nlet die = throw [face for face in 1..6 where face <= n]\nif die == 3 { win } else { lose } }",
    );
    assert_close(&found["win_probability"], 1.0 / 3.0);
    assert_eq!(found["best"], json!(["3"]));
}

const WAITING: &str = "players A, B\nvariable left = 2\n\
    rule act() { choose \"take\" { left -= 1\nif left == 0 { win } } or \"wait\" { } }";

#[test]
fn play_that_never_ends_is_a_draw() {
    let found = solve_rules(&format!("{WAITING}\nturn {{ act() }}"));
    assert_eq!((&found["outcome"], &found["best"]), (&json!("draw"), &json!(["wait"])));
    assert_eq!(found["exact"], true);

    let found =
        solve_rules("players A\nturn { choose \"wait\" { } or \"end\" { win } or \"rest\" { } }");
    assert_eq!(found["outcome"], "win");
    assert_eq!(found["line"].as_array().unwrap().last().unwrap(), "end");
}

#[test]
fn repetition_is_followed_exactly_or_said_not_to_be() {
    // B must take or bring the first position back, and either way A wins.
    let found = solve_rules(&format!("{WAITING}\nturn {{ if seen() {{ win }}\nact() }}"));
    assert_eq!((&found["outcome"], &found["best"]), (&json!("win"), &json!(["wait"])));
    assert_eq!(found["exact"], true);

    let dice =
        "players A, B\nturn { if seen() { draw }\nlet die = throw (1..2)\nif die == 1 { win } }";
    let found = solve_rules(dice);
    assert_eq!(
        json!([found["exact"], found["win_probability"], found["loss_probability"]]),
        json!([true, 0.5, 0.25])
    );

    // With its history, this has more positions than fit.
    let wander =
        "players A\nvariable at = 0\nturn { seen(at)\nat = throw (0..40)\nif at == 0 { win } }";
    assert!(run_on(wander, &["--memory", "1"]).stdout.contains("Not exact: the rules ask"));
    assert_eq!(run_on(wander, &["--memory", "1", "--exact"]).status, 1);

    let circle = "players A, B\nvariable at = 0\nturn { if seen(at) and at == 2 { win }\nchoose n in [0, 1]\nat = (at + n) mod 3 }";
    assert_eq!(
        run_on(circle, &["--exact"]).stdout,
        "With best play the game is a draw.\nBest for A: 0 or 1\n"
    );
}

#[test]
fn a_very_unlikely_ending_is_solved_or_bounded() {
    let sixes = |wheel: u32, choice: &str| {
        format!(
            "players A, B\nvariable run = 0\nvariable wheel = 0\nturn {{ {choice}\nlet die = throw (1..6)\n\
         run = if die == 6 {{ run + 1 }} else {{ 0 }}\nwheel = (wheel + die) mod {wheel}\nif run == 25 {{ win }} }}"
        )
    };
    for choice in
        ["", "choose \"go\" { } or \"stop\" { if throw (1..3) == 1 { win } else { lose } }"]
    {
        let found = solve_rules(&sixes(1, choice));
        assert!((found["win_probability"].as_f64().unwrap() - 0.5).abs() < 1e-9, "{found}");
        assert_eq!(
            (&found["exact"], &found["best"]),
            (&json!(true), &json!(Vec::from_iter((!choice.is_empty()).then_some("go"))))
        );
    }
    let found = solve_rules(&sixes(45, ""));
    let bounds = [0, 1].map(|at| found["win_probability_bounds"][at].as_f64().unwrap());
    assert!(found["exact"] == false && bounds[0] < 0.5 && 0.5 < bounds[1], "{found}");
    assert!(found["warning"].as_str().unwrap().contains("not converged"));
}

#[test]
fn a_move_that_only_puts_the_win_off_is_not_best() {
    for (rules, best) in [
        ("players A\nturn { choose \"wait\" { } or \"go\" { win } }", json!(["go"])),
        (
            "players A\nturn { choose \"wait\" { } or \"go\" { if throw (1..2) == 1 { win } else { lose } } }",
            json!(["go"]),
        ),
        (
            "players A\nvariable at = 0\nturn { choose \"on\" { at = (at + 1) mod 3 } or \"go\" { win } }",
            json!(["go"]),
        ),
        (
            "players A\nvariable far = false\nturn { choose \"on\" { far = true } or \"go\" { win } }",
            json!(["on", "go"]),
        ),
        ("players A, B\nturn { choose \"wait\" { } or \"go\" { draw } }", json!(["wait", "go"])),
    ] {
        assert_eq!(solve_rules(rules)["best"], best, "{rules}");
    }
}

#[test]
fn a_very_long_game_does_not_overflow_the_stack() {
    // Whoever faces a multiple of three loses.
    let rules = "players A, B\nvariable left = 90_001\n\
        turn { choose n in 1..2 where n <= left\nleft -= n\nif left == 0 { win } }";
    let found = solve_rules(rules);
    assert_eq!((&found["outcome"], &found["best"]), (&json!("win"), &json!(["1"])));
    assert!(found.get("margin").is_none());
}

#[test]
fn what_cannot_be_solved_is_refused_plainly() {
    let endless = "players A, B\nvariable n = 0\nturn { choose k in 1..2\nn += k }";
    let faulty = "players A, B\nturn { choose k in 0..1\nif 1 / k == 1 { lose } }";
    for (output, status, words) in [
        (gabata(&["solve", "backgammon", "--memory", "2M"], ""), 1, "too large to solve in 2 MB"),
        (run_on(endless, &["--memory", "4"]), 1, "too large to solve in 4 MB"),
        (gabata(&["solve", "kalah", "--time", "1ms"], ""), 1, "too large to solve in 0.001 s"),
        (run_on("players A, B, C\nturn { win }", &[]), 1, "one or two players"),
        (run_on(faulty, &[]), 1, "divided by zero"),
        (gabata(&["solve", "kalah", "--time", "soon"], ""), 2, "30s"),
    ] {
        assert_eq!((output.status, output.stdout.as_str()), (status, ""), "{words}");
        assert!(output.stderr.contains(words), "{}", output.stderr);
    }
}
