//! Finds the loops over occupied sites that are worth a sieve.

use std::{collections::HashSet, ops::Range};

use super::facts::is_cell;
use crate::{
    compile::assemble::Line,
    machine::{Effect, Instr, Role, Slot, Target, Track},
};

const LONGEST_LOOP: usize = 400;

/// A loop that looks ahead and offers moves, and leaves the position as it is. In a lighter one a
/// sieve would cost more than it saves.
pub struct SiteLoop {
    /// From its `Occupied` to its `NextSite`.
    pub lines: Range<usize>,
    pub top: Target,
    pub index: Slot,
    pub site: Slot,
    pub track: Track,
    /// The registers that it changes.
    pub written: HashSet<Slot>,
}

impl SiteLoop {
    pub fn at(code: &[Line], landings: &[usize], start: usize) -> Option<SiteLoop> {
        use Instr::*;
        let [(Occupied { to: index, .. }, _), (Jump(entry), _), ..] = code[start..] else {
            return None;
        };
        let end = landings[entry as usize];
        let NextSite { to: site, index: same, track, then: top } = code.get(end)?.0 else {
            return None;
        };
        let lines = start..end + 1;
        if same != index || !lines.contains(&landings[top as usize]) || lines.len() > LONGEST_LOOP {
            return None;
        }
        let (mut written, mut met) = (HashSet::new(), HashSet::new());
        let (mut waiting, mut offers, mut supposes) = (vec![(end, 0)], false, false);
        while let Some((at, mut depth)) = waiting.pop() {
            if !lines.contains(&at) || !met.insert(at) {
                continue;
            }
            let mut instr = code[at].0;
            match instr.effect() {
                Effect::Supposes => (depth, supposes) = (depth + 1, true),
                Effect::Restores if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                effect if effect.cells_written().is_some() || effect.saves_registers() => {
                    return None;
                }
                _ if instr.result().is_some_and(is_cell) => return None,
                _ => {}
            }
            offers |= matches!(instr, Offer { .. } | OfferNextSite { .. });
            instr.operands(|&mut slot, role| {
                written.extend((role != Role::Read && !is_cell(slot)).then_some(slot))
            });
            waiting.extend(instr.falls_through().then_some((at + 1, depth)));
            waiting.extend(instr.target().map(|label| (landings[label as usize], depth)));
        }
        (offers && supposes).then_some(SiteLoop { lines, top, index, site, track, written })
    }
}
