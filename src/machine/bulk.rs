//! Operations on many sites at once.

use std::hint::select_unpredictable;

use super::{Cause, LARGEST, Lists, SLOTS, Slot};

/// The slot of a count, given the base of its sort of counter.
#[inline(always)]
pub fn at(base: i32, site: i32) -> usize {
    usize::from(base.wrapping_add(site) as u16)
}

#[inline(always)]
pub fn bounded(number: i64) -> Result<i32, Cause> {
    let largest = i64::from(LARGEST);
    if (-largest..=largest).contains(&number) { Ok(number as i32) } else { Err(Cause::Overflow) }
}

#[inline(always)]
pub fn counters(count: i64) -> Result<i32, Cause> {
    match count {
        _ if count as u64 <= LARGEST as u64 => Ok(count as i32),
        ..0 => Err(Cause::TooFewCounters),
        _ => Err(Cause::Overflow),
    }
}

#[inline(always)]
pub fn place(lists: &Lists, list: i32, item: i32) -> Result<i32, Cause> {
    match lists.place(list, item) {
        0 => Err(Cause::NotInList),
        place => Ok(place),
    }
}

#[inline(always)]
pub fn around(lists: &Lists, list: i32, item: i32, steps: i32) -> Result<i32, Cause> {
    Ok(lists.word(list + 2 + wrapped(place(lists, list, item)? - 1 + steps, lists.length(list))))
}

/// An index into a ring. Less than a lap either way needs no division.
#[inline(always)]
pub fn wrapped(index: i32, length: i32) -> i32 {
    let near =
        select_unpredictable(index >= length, index - length, index + (index >> 31 & length));
    if (0..length).contains(&near) { near } else { index.rem_euclid(length) }
}

#[inline(always)]
pub fn total(slots: &[i32; SLOTS], base: i32, sites: &[i32]) -> Result<i32, Cause> {
    bounded(sites.iter().map(|&site| i64::from(slots[at(base, site)])).sum())
}

/// For a short run, a plain loop is done before one over vectors has been set up.
#[inline(always)]
pub fn total_of_run(slots: &[i32; SLOTS], first: Slot, count: u16) -> Result<i32, Cause> {
    let wide = |count: i32| i64::from(count as u32);
    bounded(match count {
        ..8 => (0..count).map(|at| wide(slots[usize::from(first.wrapping_add(at))])).sum(),
        _ => slots[first.into()..][..count.into()].iter().copied().map(wide).sum(),
    })
}

/// Drops a counter on each of `count` sites, starting at index `next` of the track.
#[inline(always)]
pub fn scatter(
    slots: &mut [i32],
    base: i32,
    track: &[i32],
    mut next: usize,
    count: i32,
) -> Result<i32, Cause> {
    let mut count = usize::try_from(count).map_err(|_| Cause::TooFewCounters)?;
    if count >= 2 * track.len() {
        for &site in track {
            let laps = (count / track.len()) as i64;
            slots[at(base, site)] = counters(i64::from(slots[at(base, site)]) + laps)?;
        }
        count %= track.len();
    }
    let (mut last, mut fullest) = (track[next - 1], 0);
    for _ in 0..count {
        next = if next == track.len() { 0 } else { next };
        last = track[next];
        let held = &mut slots[at(base, last)];
        *held += 1;
        fullest = fullest.max(*held);
        next += 1;
    }
    if fullest > LARGEST { Err(Cause::Overflow) } else { Ok(last) }
}
