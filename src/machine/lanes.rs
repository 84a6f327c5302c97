//! Work on the counts of a small board several sites at a time. It takes the same path whatever
//! the counts are, where a loop over the counters would end at a place that is hard to foresee.

use wide::i32x8;

use super::{Cause, LARGEST, sieve::Interval};

/// These routines take whole multiples of this many slots.
pub const LANES: usize = 8;

#[inline(always)]
fn lanes(words: &[i32]) -> impl Iterator<Item = i32x8> {
    words.as_chunks::<LANES>().0.iter().map(|&lanes| i32x8::new(lanes))
}

/// Adds one to each count whose place on a ring of `length` is among the `count` after `start`.
/// `count` is at most a lap.
#[inline(always)]
pub fn scatter(
    counts: &mut [i32],
    places: &[i32],
    [start, count, length]: [i32; 3],
    lifts: bool,
) -> Result<(), Cause> {
    let [start, end, lapped, largest] = [
        i32x8::splat(start),
        i32x8::splat(start + count + 1),
        i32x8::splat(start + count + 1 - length),
        i32x8::splat(LARGEST),
    ];
    let mut is_over = i32x8::splat(0);
    for (counts, places) in counts.as_chunks_mut::<LANES>().0.iter_mut().zip(lanes(places)) {
        // A comparison gives -1 in the lanes where it holds.
        let gains = (places.simd_gt(start) & end.simd_gt(places)) | lapped.simd_gt(places);
        let held =
            if lifts { i32x8::new(*counts) & !places.simd_eq(start) } else { i32x8::new(*counts) };
        is_over |= (held - gains).simd_gt(largest);
        *counts = (held - gains).to_array();
    }
    if is_over.any() { Err(Cause::Overflow) } else { Ok(()) }
}

/// A bit for each of at most 32 numbers that is one of some.
#[inline(always)]
pub fn within(numbers: &[i32], Interval { low, span }: Interval) -> u32 {
    // Shifted so that the lowest of them is the lowest of all.
    let [shift, highest] = [low, span as i32].map(|it| i32x8::splat(it ^ i32::MIN));
    let beyond = lanes(numbers).map(|numbers| (numbers - shift).simd_gt(highest).to_bitmask());
    !beyond.enumerate().fold(0, |bits, (at, more)| bits | more << (LANES * at))
}

/// A bit for each count that is not zero, of at most 32.
#[inline(always)]
pub fn occupied(counts: &[i32]) -> u32 {
    let empty = lanes(counts).map(|counts| counts.simd_eq(i32x8::splat(0)).to_bitmask());
    !empty.enumerate().fold(0, |bits, (at, more)| bits | more << (LANES * at))
}
