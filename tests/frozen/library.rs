//! A program written against the first release's library. It uses every public item.

use gabata::{Error, Game, Outcome, Phase, Play};

fn can_be_shared<T: Clone + Send + Sync + std::fmt::Debug + 'static>() {}

#[test]
fn a_program_of_the_first_release_still_works() -> Result<(), Box<dyn std::error::Error>> {
    can_be_shared::<(Game, Play, Outcome, Phase, Error)>();
    let kalah: Game = Game::load("kalah")?.with_option("holes", "1")?.with_option("seeds", "1")?;
    let (title, players): (&str, &[String]) = (kalah.title(), kalah.players());
    assert_eq!((title, players.join(" ").as_str()), ("Kalah", "South North"));

    let mut play: Play = kalah.start()?;
    let (phase, player, legal): (Phase, usize, &[String]) =
        (play.phase(), play.player(), play.legal());
    assert!(phase == Phase::Move && player == 0 && legal == ["1"] && play.game().title() == title);
    let refusal: Error = play.apply("2").unwrap_err();
    let message: &str = refusal.message();
    assert!(refusal.is_refusal() && refusal.to_string().contains(message));

    play.apply("1")?;
    let outcome: Option<&Outcome> = play.outcome();
    let Outcome { winners, scores, reason, .. } = outcome.unwrap().clone();
    let (winners, scores, _): (Vec<usize>, Option<Vec<i64>>, Option<String>) =
        (winners, scores, reason);
    assert_eq!((play.phase(), winners, scores), (Phase::Over, vec![], Some(vec![1, 1])));
    assert!(play.undo() && !play.undo());
    let board: Vec<Vec<i64>> = play.board();
    assert_eq!(board, [[1], [1]]);

    let coin = "game \"Coin\"\nplayers A\nturn { if throw odds(0: 1, 1: 3) == 1 { win } }";
    let play = Game::from_text(coin)?.start()?;
    let odds: Vec<u32> = play.odds();
    assert_eq!((play.phase(), odds), (Phase::Throw, vec![1, 3]));
    assert!(!Game::from_text("game").unwrap_err().is_refusal());
    Ok(())
}
