//! From words to keys of 64 bits, by the multiply-and-fold step of wyhash.

/// Any odd numbers with about half their bits set would do.
pub(super) const SALTS: [u64; 2] = [0xa076_1d64_78bd_642f, 0xe703_7ed1_a0b4_28db];
pub(super) const LANE_SALTS: [[u64; 2]; 4] = [
    [0xc56c_e45a_81e3_5ac3, 0x8702_2cac_c97f_3815],
    [0xa600_ccf6_07f0_44fd, 0x8d2e_1459_ac5f_e6e1],
    [0xc302_6d9f_0f2d_1d95, 0xfd8a_475c_dd51_8257],
    [0xd093_8b32_5960_4381, 0xde18_4739_da1d_eddd],
];

#[inline(always)]
fn product([left, right]: [u64; 2], salts: [u64; 2]) -> u128 {
    u128::from(left ^ salts[0]) * u128::from(right ^ salts[1])
}

#[inline(always)]
fn folded(product: u128) -> u64 {
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
fn pairs([a, b, c, d]: [i32; 4]) -> [u64; 2] {
    [[a, b], [c, d]].map(|[low, high]| u64::from(low as u32) | u64::from(high as u32) << 32)
}

/// Gives the new key, and the middle of the product.
#[inline(always)]
pub fn mix_four(key: u64, four: [i32; 4]) -> (u64, u64) {
    let [left, right] = pairs(four);
    let product = product([left, right ^ key], SALTS);
    (folded(product), (product >> 32) as u64)
}

/// Folds words into a key, four at a time.
#[inline]
pub fn mix(key: u64, words: &[i32]) -> u64 {
    let step = |key, four| mix_four(key, four).0;
    let (fours, rest) = words.as_chunks::<4>();
    let word = |at| rest.get(at).copied().unwrap_or(0);
    step(fours.iter().copied().fold(key, step), [word(0), word(1), word(2), rest.len() as i32])
}

/// Likewise for many, sixteen at a time: the four lanes need not wait for one another.
#[inline]
pub fn mix_cells(key: u64, cells: &[i32]) -> u64 {
    // A lone variable must give the same key as its value.
    if cells.len() < 2 {
        return mix(key, cells);
    }
    cells.chunks(16).fold(key, |key, cells| {
        let mut sums = [cells.len() as u64, 0];
        for (lane, (four, salts)) in cells.chunks(4).zip(LANE_SALTS).enumerate() {
            let four = std::array::from_fn(|at| four.get(at).copied().unwrap_or(0));
            sums[lane % 2] = sums[lane % 2].wrapping_add(folded(product(pairs(four), salts)));
        }
        folded(product([sums[0], sums[1] ^ key], SALTS))
    })
}

#[cfg(test)]
mod tests {
    use super::{mix, mix_cells};

    #[test]
    fn a_lone_cell_is_mixed_as_its_value() {
        assert_eq!(mix_cells(7, &[3]), mix(7, &[3]));
    }

    #[test]
    fn near_positions_have_keys_that_differ_in_either_half_like_random_ones() {
        // Every way to put at most six counters on eighteen sites.
        fn keys(cells: &mut [i32; 18], from: usize, left: i32, all: &mut Vec<u64>) {
            all.push(mix_cells(0, cells));
            for site in (from..cells.len()).filter(|_| left > 0) {
                cells[site] += 1;
                keys(cells, site, left - 1, all);
                cells[site] -= 1;
            }
        }
        let mut all = Vec::new();
        keys(&mut [0; 18], 0, 6, &mut all);
        let repeats = |mask: u64| {
            all.len()
                - all.iter().map(|key| key & mask).collect::<std::collections::HashSet<_>>().len()
        };
        // Among 134,596 random halves, about two would repeat.
        assert_eq!((all.len(), repeats(u64::MAX)), (134_596, 0));
        assert!(repeats(0xffff_ffff) < 10 && repeats(0xffff_ffff << 32) < 10);
    }
}
