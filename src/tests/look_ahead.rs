//! What the optimiser makes of a look-ahead, and how far one may go.

use crate::{
    Game,
    compile::Mode,
    machine::{Cause, Instr, Machine},
};

#[test]
fn backgammon_sifts_its_moves_and_keeps_few_cells() {
    let program = Game::load("backgammon").unwrap().optimised().unwrap();
    for turn in &program.entries.turn {
        let code = &program.code[turn.clone()];
        assert!(code.iter().any(|instr| matches!(instr, Instr::Sift { .. })));
        assert!(code.iter().any(|instr| matches!(instr, Instr::SupposeFew { .. })));
        assert!(!code.contains(&Instr::Suppose));
    }
}

#[test]
fn only_the_cells_count_against_the_limit() {
    // At this size the marks and the padding would cost a level.
    let rules = |levels: usize| {
        format!(
            "game \"Deep\"\nplayers A\nsites row: 8997\ncounters seeds\ncounters men\n\
             rule deep(levels: number) -> number =\n\
             if levels == 0 {{ 0 }} else {{ suppose {{ men(row[1]) += 1\ndeep(levels - 1) }} }}\n\
             turn {{ choose n in 0..deep({levels}) }}"
        )
    };
    let cells = Game::from_text(&rules(1)).unwrap().optimised().unwrap().board.cells;
    let most = (1_usize << 24).div_ceil(cells);
    assert!((1_usize << 24).div_ceil(cells + 4) < most, "{cells} cells");
    for mode in [Mode::Plain, Mode::Optimised] {
        let started = |levels| {
            let program = Game::from_text(&rules(levels)).unwrap().compiled(mode).unwrap();
            Machine::new(program).start().map_err(|fault| fault.cause)
        };
        assert_eq!((started(most), started(most + 1)), (Ok(()), Err(Cause::OutOfMemory)));
    }
}

#[test]
fn a_sieve_leaves_an_overflow_to_the_loop() {
    let rules = "game \"Heavy\"\nplayers A\nsites row: 6\ncounters seeds\n\
        setup { for hole in row { seeds(hole) = 200000000 } }\n\
        turn { choose hole in holding(seeds, row) where seeds(row) in 0..9\n\
        where suppose { seeds(hole) = 0\nseeds(row[1]) > 0 } { } else { draw } }";
    let program = Game::from_text(rules).unwrap().optimised().unwrap();
    assert!(!program.sieves.is_empty());
    assert_eq!(Machine::new(program.clone()).start().unwrap_err().cause, Cause::Overflow);
    #[cfg(feature = "native")]
    assert!(
        crate::machine::native_tests::compare_closely("Heavy", &program).contains(&Cause::Overflow)
    );
}
