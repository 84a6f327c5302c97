//! The random generator. It is our own few lines so that a seed means the same in every release.

/// SplitMix64 (Steele, Lea and Flood, 2014).
#[derive(Clone, Debug, Default)]
pub struct Random(pub(super) u64);

pub(super) const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;
/// The shift and the multiplier of each round of mixing, and the last shift.
pub(super) const MIXING: ([(u32, u64); 2], u32) =
    ([(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb)], 31);

impl Random {
    /// One of many independent streams from one seed: a game of a simulation, a throw of a game.
    pub fn new(seed: u64, stream: u64) -> Random {
        Random(Random(Random(seed).bits() ^ stream).bits())
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(STRIDE);
        let round = |bits: u64, (shift, by): (u32, u64)| (bits ^ (bits >> shift)).wrapping_mul(by);
        let bits = round(round(self.0, MIXING.0[0]), MIXING.0[1]);
        bits ^ (bits >> MIXING.1)
    }

    /// A number from 0 up to, but not including, `bound`.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        scaled(self.bits(), bound as u64) as usize
    }
}

/// Random bits as a number below `bound`.
#[inline]
pub(super) fn scaled(bits: u64, bound: u64) -> u64 {
    ((u128::from(bits) * u128::from(bound)) >> 64) as u64
}
