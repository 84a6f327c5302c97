//! Bytecode in readable form.

use super::{FIRST_CELL, FIRST_CONSTANT, Program, Slot};

impl Program {
    /// A line for each instruction. `r7` is a register, `#4` a constant and `@9` a cell.
    pub fn listing(&self) -> String {
        let name = |slot: usize| match slot {
            FIRST_CELL.. => format!("@{}", slot - FIRST_CELL),
            FIRST_CONSTANT.. => format!("#{}", self.constants[slot - FIRST_CONSTANT]),
            _ => format!("r{slot}"),
        };
        let mut listing = String::new();
        for (address, &(mut instr)) in self.code.iter().enumerate() {
            // Each operand stands in as a number that no other field is likely to hold.
            let mut names = Vec::new();
            instr.operands(|slot, _| {
                names.push(name((*slot).into()));
                *slot = Slot::MAX - names.len() as Slot;
            });
            let named = |line: String, (at, name): (Slot, String)| {
                line.replacen(&(Slot::MAX - at).to_string(), &name, 1)
            };
            let line = (1..).zip(names).fold(format!("{instr:?}"), named);
            listing += &format!("{address:5}  {line}\n");
        }
        listing
    }
}
