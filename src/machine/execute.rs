//! The interpreter's loop: what each instruction does. It is one function, so that the address, the
//! fuel and the slots stay in the processor's registers.

use super::{
    Arithmetic, Cause, Clashes, Instr, Memory, Pause, Program, Waits,
    bulk::{self, at, counters},
    history::Mark,
    labels,
    memory::*,
    mixing::{mix, mix_cells},
    run::{Failure, Follower, Stop, fallen},
};

/// The fuel for beginning a turn, beside the length of its code.
pub(super) const TURN_COST: usize = 100;
/// The fuel for `seen`: so much, and one more for so many positions noted.
pub(super) const SEEN_COST: (usize, usize) = (40, 128);

#[inline(never)]
pub(super) fn execute(
    program: &Program,
    memory: &mut Memory,
    start: usize,
    follower: &mut impl Follower,
) -> Result<Stop, Failure> {
    instructions(program, memory, start, follower)
}

#[inline(always)]
pub(super) fn instructions(
    program: &Program,
    memory: &mut Memory,
    start: usize,
    follower: &mut impl Follower,
) -> Result<Stop, Failure> {
    use Instr::*;
    let Memory { slots, lists, offers, history, stack, calls, supposed, picker, .. } = memory;
    let (slots, code, board) = (&mut *slots.0, &program.code[..], &*program.board);
    let mut fuel = memory.fuel;
    // An iterator keeps the dispatch shorter than an index, and less apt to span two cache lines.
    let mut ahead = code[start..].iter();

    macro_rules! next_address {
        () => {
            code.len() - ahead.len()
        };
    }
    macro_rules! go_to {
        ($target:expr) => {
            ahead = code[$target as usize..].iter()
        };
    }
    macro_rules! slot {
        ($slot:expr) => {
            slots[usize::from($slot)]
        };
    }
    macro_rules! cell {
        ($base:expr, $index:expr) => {
            slots[at(i32::from($base), slot!($index))]
        };
    }
    macro_rules! four {
        ($slots:expr) => {
            [slot!($slots[0]), slot!($slots[1]), slot!($slots[2]), slot!($slots[3])]
        };
    }
    macro_rules! check {
        ($result:expr) => {
            match $result {
                Ok(value) => value,
                Err(cause) => {
                    memory.fuel = fuel;
                    return Err((cause, next_address!() - 1));
                }
            }
        };
    }
    macro_rules! spend {
        ($cost:expr) => {{
            fuel -= $cost as i64;
            check!(if fuel < 0 { Err(Cause::Endless) } else { Ok(()) })
        }};
    }
    // A turn of a loop costs its length, so a long body cannot stretch the limit.
    macro_rules! go_back {
        ($target:expr) => {{
            spend!(next_address!() - $target as usize);
            go_to!($target);
        }};
    }
    macro_rules! jump_if {
        ($test:expr, $target:expr) => {
            if $test {
                go_to!($target);
            }
        };
    }
    macro_rules! next_site {
        ($to:expr, $index:expr, $track:expr, $then:expr) => {{
            let places = slot!($index);
            if places != 0 {
                slot!($index) = places & (places - 1);
                slot!($to) = $track.site(slots, places.trailing_zeros() as i32);
                go_back!($then);
            }
        }};
    }
    macro_rules! compute {
        ($kind:ident, $to:expr, $a:expr, $b:expr) => {
            slot!($to) = check!(Arithmetic::$kind.of(slot!($a), slot!($b)))
        };
    }
    // These two see to the marks, and give the room for the cells.
    macro_rules! suppose {
        () => {{
            spend!(board.cells / 4);
            let is_too_far = is_too_far_ahead(board, supposed.len());
            check!(if is_too_far { Err(Cause::OutOfMemory) } else { Ok(()) });
            let Mark { length, floor } = history.mark();
            let (marks, cells) = supposed.add(MARKS + supposed_cells(board)).split_at_mut(MARKS);
            marks[..3].copy_from_slice(&[length as i32, floor as i32, lists.size() as i32]);
            cells
        }};
    }
    macro_rules! restore {
        ($keep_lists:expr) => {{
            let (marks, cells) = supposed.take(MARKS + supposed_cells(board)).split_at(MARKS);
            history.go_back(Mark { length: marks[0] as u32, floor: marks[1] as u32 });
            lists.truncate(if $keep_lists { lists.size() } else { marks[2] as usize });
            cells
        }};
    }
    macro_rules! stop {
        ($stop:expr) => {{
            memory.fuel = fuel;
            return Ok($stop);
        }};
    }

    loop {
        let instr = ahead.next().expect("routines have an end");
        match *instr {
            Copy { to, from } => slot!(to) = slot!(from),
            Add { to, a, b } => compute!(Add, to, a, b),
            Subtract { to, a, b } => compute!(Subtract, to, a, b),
            Multiply { to, a, b } => compute!(Multiply, to, a, b),
            Divide { to, a, b } => compute!(Divide, to, a, b),
            Modulo { to, a, b } => compute!(Modulo, to, a, b),

            Otherwise { to, a, b } => {
                slot!(to) = if slot!(a) == NOTHING { slot!(b) } else { slot!(a) }
            }

            Label(_) => {}
            Jump(then) => go_to!(then),
            IfEqual { a, b, then } => jump_if!(slot!(a) == slot!(b), then),
            IfUnequal { a, b, then } => jump_if!(slot!(a) != slot!(b), then),
            IfLess { a, b, then } => jump_if!(slot!(a) < slot!(b), then),
            IfAtMost { a, b, then } => jump_if!(slot!(a) <= slot!(b), then),
            IfWithin { base, index, low, span, then } => {
                jump_if!(cell!(base, index).wrapping_sub(low) as u32 <= span, then);
            }
            IfIn { item, list, wanted, then } => {
                fuel -= i64::from(lists.search_cost(slot!(list)));
                jump_if!((lists.place(slot!(list), slot!(item)) != 0) == wanted, then);
            }
            Loop(then) => go_back!(then),
            Next { to, list, index, then } => {
                let (list, place) = (slot!(list), slot!(index) + 1);
                if place <= lists.length(list) {
                    (slot!(index), slot!(to)) = (place, lists.word(list + 1 + place));
                    go_back!(then);
                }
            }
            Count { index, last, then } => {
                if slot!(index) < slot!(last) {
                    slot!(index) += 1;
                    go_back!(then);
                }
            }

            Load { to, base, index } => slot!(to) = cell!(base, index),
            Store { base, index, from } => cell!(base, index) = slot!(from),
            SetCounters { base, index, count } => {
                cell!(base, index) = check!(counters(slot!(count).into()));
            }
            AddCounters { base, index, count } => {
                let count = i64::from(cell!(base, index)) + i64::from(slot!(count));
                cell!(base, index) = check!(counters(count));
            }
            TakeCounters { base, index, count } => {
                let count = i64::from(cell!(base, index)) - i64::from(slot!(count));
                cell!(base, index) = check!(counters(count));
            }
            MoveCounters { base, from, onto, count } => {
                let count = i64::from(slot!(count));
                cell!(base, from) = check!(counters(i64::from(cell!(base, from)) - count));
                cell!(base, onto) = check!(counters(i64::from(cell!(base, onto)) + count));
            }
            Lift { to, base, index } => slot!(to) = std::mem::take(&mut cell!(base, index)),
            Lookup { to, index, table } => slot!(to) = lists.word(table as i32 + 2 + slot!(index)),

            LoadIfWithin { to, base, index, low, span, then } => {
                let value = cell!(base, index);
                slot!(to) = value;
                jump_if!(value.wrapping_sub(low) as u32 <= span, then);
            }

            Length { to, list } => slot!(to) = lists.length(slot!(list)),
            Item { to, list, place } => slot!(to) = check!(lists.item(slot!(list), slot!(place))),
            Place { to, list, item } => {
                fuel -= i64::from(lists.search_cost(slot!(list)));
                slot!(to) = check!(bulk::place(lists, slot!(list), slot!(item)));
            }
            Around { to, list, item, steps } => {
                fuel -= i64::from(lists.search_cost(slot!(list)));
                slot!(to) = check!(bulk::around(lists, slot!(list), slot!(item), slot!(steps)));
            }
            Along { to, list, item, steps, beyond } => {
                fuel -= i64::from(lists.search_cost(slot!(list)));
                let place = check!(bulk::place(lists, slot!(list), slot!(item))) + slot!(steps);
                slot!(to) = lists.item_or(slot!(list), place, slot!(beyond));
            }
            ListOf { to, values, count } => {
                slot!(to) = check!(lists.make_short(four!(values), count.into()));
            }
            List { op, to, a, b } => {
                let (a, b, mut left) = (slot!(a), slot!(b), fuel);
                slot!(to) = match lists.apply_to_few(op, a, b) {
                    Some(list) => list,
                    None => check!(lists.apply(op, a, b, &mut left)),
                };
                fuel = left;
            }
            Height { to } => slot!(to) = stack.len() as i32,
            Push(value) => {
                check!(if stack.len() < STACK_ROOM { Ok(()) } else { Err(Cause::ListTooLong) });
                stack.push(slot!(value));
            }
            Collect { to, height } => {
                let height = slot!(height) as usize;
                slot!(to) = check!(lists.make_track(&stack[height..]));
                stack.truncate(height);
            }

            Total { to, counters, list } => {
                let sites = lists.items(slot!(list));
                spend!(sites.len());
                slot!(to) = check!(bulk::total(slots, slot!(counters), sites));
            }
            TotalRun { to, first, count } => {
                spend!(count);
                slot!(to) = check!(bulk::total_of_run(slots, first, count));
            }
            Holding { to, counters, list } => {
                let (base, list) = (slot!(counters), slot!(list));
                spend!(lists.length(list));
                slot!(to) = check!(lists.filter(list, |site| slots[at(base, site)] != 0));
            }
            Scatter { to, counters, list, site, count } => {
                let (base, list, count) = (slot!(counters), slot!(list), slot!(count));
                let next = check!(bulk::place(lists, list, slot!(site))) as usize;
                let track = lists.items(list);
                spend!(count.min(2 * track.len() as i32) + lists.search_cost(list));
                slot!(to) = check!(bulk::scatter(slots, base, track, next, count));
            }

            AlongTrack { to, track, site, steps, beyond } => {
                slot!(to) = check!(track.along(slots, slot!(site), slot!(steps), slot!(beyond)))
            }
            AroundTrack { to, track, site, steps } => {
                slot!(to) = check!(track.around(slots, slot!(site), slot!(steps)))
            }
            ScatterTrack { to, base, track, site, count } => {
                fuel -= i64::from(slot!(count).clamp(0, 2 * i32::from(track.length)));
                slot!(to) = check!(track.scatter(slots, base, slot!(site), slot!(count), false));
            }
            SowTrack { to, base, track, site } => {
                let count = cell!(base, site);
                fuel -= i64::from(count.min(2 * i32::from(track.length)));
                slot!(to) = check!(track.scatter(slots, base, slot!(site), count, true));
            }

            Occupied { to, base, shuffle } => {
                slot!(to) = super::track::occupied(slots, base, shuffle)
            }
            Sift { index, sieve } => {
                let sieve = &program.sieves[sieve as usize];
                spend!(sieve.cost());
                slot!(index) = sieve.sift(slots, slot!(index) as u32) as i32;
            }
            NextSite { to, index, track, then } => next_site!(to, index, track, then),
            OfferNextSite { values: [a, b], count, to, index, track, then } => {
                check!(offers.room(2)).copy_from_slice(&[slot!(a), slot!(b)]);
                offers.length += usize::from(count);
                ahead.next();
                next_site!(to, index, track, then);
            }

            Mix { value, depth } => {
                spend!(4 * lists.weight(slot!(value), depth, fuel));
                lists.flatten(slot!(value), depth, &mut |word| {
                    history.key = mix(history.key, &[word])
                });
            }
            MixCells { first, count } => {
                spend!(count);
                history.key =
                    mix_cells(history.key, &slots[usize::from(first)..][..usize::from(count)]);
            }
            MixPosition => {
                spend!(board.cells);
                let plain = board.first_store_cell()..board.cells - board.list_cells.len();
                let mover = slot!(slot_of(cell::MOVER)) as u64;
                history.key = mix_cells(mover << 40, &slots[FIRST_CELL..][plain]);
            }
            Seen { to } => {
                spend!(SEEN_COST.0 + history.size() / SEEN_COST.1);
                slot!(to) = history.seen().into();
            }
            Forget => history.forget(),

            Suppose => {
                let cells = suppose!();
                cells.copy_from_slice(&slots[FIRST_CELL..][..cells.len()]);
            }
            Restore { keep_lists } => {
                let cells = restore!(keep_lists);
                slots[FIRST_CELL..][..cells.len()].copy_from_slice(cells);
            }
            SupposeFew { ref cells } => {
                for (kept, &[base, index]) in suppose!()[..8].chunks_mut(2).zip(cells) {
                    let slot = at(base.into(), slot!(index));
                    kept.copy_from_slice(&[slot as i32, slots[slot]]);
                }
            }
            RestoreFew { keep_lists } => {
                for kept in restore!(keep_lists)[..8].chunks(2) {
                    slots[at(0, kept[0])] = kept[1];
                }
            }
            Call { routine, saved } => {
                let (saved, routine) =
                    (&program.saved[saved as usize], &program.routines[routine as usize]);
                spend!(routine.len() + saved.len());
                check!(if calls.len() < DEEPEST_CALL { Ok(()) } else { Err(Cause::TooDeep) });
                saved.iter().for_each(|&register| stack.push(slot!(register)));
                calls.push(next_address!() as i32 - 1);
                go_to!(routine.start);
            }
            Return => {
                let call = calls.take(1)[0] as usize;
                if let Call { saved, .. } = code[call] {
                    let saved = &program.saved[saved as usize];
                    for (&register, &value) in saved.iter().zip(stack.take(saved.len())) {
                        slot!(register) = value;
                    }
                }
                go_to!(call + 1);
            }

            Offer { values, count } => {
                check!(offers.room(4)).copy_from_slice(&four!(values));
                offers.length += usize::from(count);
            }
            OfferAll { list } => check!(offers.add(lists.items(slot!(list)))),
            OfferHolding { counters, list } => {
                let (base, sites) = (slot!(counters), lists.items(slot!(list)));
                spend!(sites.len());
                let (room, mut kept) = (check!(offers.room(sites.len())), 0);
                for &site in sites {
                    room[kept] = site;
                    kept += usize::from(slots[at(base, site)] != 0);
                }
                offers.length += kept;
            }
            Offered { to } => slot!(to) = offers.length as i32,
            NextOffer { index, width, then } => {
                if (slot!(index) as usize) < offers.length {
                    offers.row = slot!(index) as usize;
                    slot!(index) += i32::from(width);
                    go_back!(then);
                }
            }
            Column { to, column } => slot!(to) = offers.column(column.into()),
            Rank(rank) => offers.rank(slot!(rank)),
            RankByColumn { first, width, column } => {
                spend!(offers.length);
                offers.rank_by_column(slot!(first) as usize, width.into(), column.into())
            }
            KeepBest { first, width } => offers.keep_best(slot!(first) as usize, width.into()),
            Choose { to, pause, otherwise } => 'chosen: {
                let Pause { waits: Waits::Choice(choice), player, .. } =
                    &program.pauses[usize::from(pause)]
                else {
                    break 'chosen;
                };
                let count = check!(offers.settle(choice, lists));
                if count == 0 {
                    go_to!(otherwise);
                    break 'chosen;
                }
                if choice.clashes != Clashes::Never && count > 1 && !offers.keeps_repeats {
                    if choice.clashes == Clashes::Possible {
                        spend!(40 * count);
                    }
                    let is_sound =
                        labels::shared(program, *player, choice, offers.words(), lists).is_none();
                    check!(if is_sound { Ok(()) } else { Err(Cause::SameLabel) });
                }
                let Some(index) = picker.choose(count) else {
                    stop!(Stop::Paused { pause: pause.into(), count });
                };
                (offers.row, offers.length, fuel) = (index * choice.width, 0, memory.fuel_per_step);
                slot!(to) = offers.column(0);
                follower.stepped();
            }
            Throw { to, lots, pause: id } => {
                let (pause, lots) = (&program.pauses[usize::from(id)], slot!(lots));
                let Some(index) = picker.throw(pause, lists, lots) else {
                    stop!(Stop::Paused { pause: id.into(), count: lists.length(lots) as usize });
                };
                (slot!(to), fuel) =
                    (check!(fallen(pause, lists, lots, index)), memory.fuel_per_step);
                follower.stepped();
            }
            Fail(cause) => check!(Err(cause)),

            EndTurn | Begin => {
                if matches!(instr, EndTurn) {
                    let own = cell::OWN_TURNS + slot!(slot_of(cell::MOVER)) as usize;
                    for count in [slot_of(cell::TURNS), slot_of(own)] {
                        slot!(count) = LARGEST.min(slot!(count) + 1);
                    }
                }
                let (mover, turn) = (slot!(slot_of(cell::NEXT_PLAYER)), &program.entries.turn);
                let following = if mover as usize + 1 == turn.len() { 0 } else { mover + 1 };
                (slot!(slot_of(cell::MOVER)), slot!(slot_of(cell::NEXT_PLAYER))) =
                    (mover, following);
                if board.list_cells.is_empty() {
                    lists.keep_constants();
                }
                let turn = &turn[mover as usize];
                spend!(turn.len() + TURN_COST);
                go_to!(turn.start);
            }
            Winners(list) => {
                spend!(lists.length(slot!(list)));
                let bits =
                    lists.items(slot!(list)).iter().fold(0, |bits, player| bits | 1 << player);
                slot!(slot_of(cell::WINNERS)) = bits;
            }
            End(ending) => stop!(Stop::Ended(ending as usize)),
            Answer(answer) => stop!(Stop::Answered(slot!(answer))),

            Note(note) => {
                memory.attempt = None;
                spend!(
                    check!(memory.trace.record(program, note as usize, stack, (slots, lists))) + 4
                );
            }
            Attempt(then) => memory.attempt = Some((then as usize, stack.len())),
        }
        if !follower.goes_on(next_address!()) {
            stop!(Stop::Answered(0));
        }
    }
}
