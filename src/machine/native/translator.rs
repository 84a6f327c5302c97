//! From bytecode to one function of Cranelift's: its ways in, and the order of writing.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet, HashMap},
    mem::offset_of,
};

use cranelift_codegen::{
    ir::{
        AbiParam, Block, Function, InstBuilder, JumpTableData, Signature, StackSlot, Value,
        types::{I32, I64},
    },
    isa::TargetFrontendConfig,
};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::{
    Part,
    frame::ANSWERED,
    sample::Sample,
    word::{Maker, Word},
};
use crate::machine::{FIRST_CONSTANT, FIRST_REGISTER, Instr, Memory, Pause, Program, Slot};

/// Beyond any of these the work would take seconds or much memory, so it is given up: Cranelift's
/// instructions, blocks times registers, and words of table.
const MOST_INSTRUCTIONS: usize = 400_000;
const MOST_PLACES: usize = 1 << 25;
const MOST_TABLED: usize = 1 << 24;

/// What the function needs to be called.
pub struct Translation {
    /// For each address, the number of the way in there.
    pub entries: Vec<Option<u16>>,
    /// The code holds their addresses.
    _tables: Vec<Box<[i32]>>,
}

pub struct Translator<'a> {
    pub make: &'a Maker<'a>,
    pub program: &'a Program,
    pub sample: &'a Sample,
    pub memory: Word<'a>,
    pub slots: Word<'a>,
    /// The address of the instruction in hand.
    pub at: usize,
    /// Whether the sample never reached it, so that its code is put out of the way.
    pub is_rare: bool,
    /// Where branches are merged: the truth under which that instruction takes effect.
    pub guard: Option<Word<'a>>,
    /// Likewise: the addresses further on that are jumped to, and under which truths.
    pub pending: BTreeMap<usize, Word<'a>>,
    /// Copies of the registers in the memory, which the processor can keep at hand.
    pub registers: Vec<Variable>,
    /// The fuel that will be left once the instruction is done, if it takes any.
    pub fuel: Option<Word<'a>>,
    /// Numbers that have been made fit for an address on the way to here.
    pub indices: RefCell<Vec<(Value, Word<'a>)>>,
    pub loop_places: HashMap<usize, Variable>,
    pub remembers: bool,
    pub tables: Vec<Box<[i32]>>,
    /// The words of table that have been asked for, new or not.
    pub tabled: usize,
    /// Room on the processor's stack that every choice uses.
    pub marks: Option<StackSlot>,
    /// The address of the function that interprets one instruction.
    pub helper: usize,
    /// The addresses that can be come to in more than one way.
    joins: Vec<bool>,
    pub blocks: HashMap<usize, Block>,
    pub unwritten: BTreeSet<usize>,
    /// The blocks that only return, each with what it returns.
    pub exits: RefCell<BTreeMap<u64, Block>>,
}

pub fn translate(
    program: &Program,
    part: Part,
    sample: &Sample,
    function: &mut Function,
    target: TargetFrontendConfig,
    helper: usize,
) -> Option<Translation> {
    function.signature = Signature {
        params: [I64, I64, I32].map(AbiParam::new).into(),
        returns: vec![AbiParam::new(I64)],
        call_conv: target.default_call_conv,
    };
    let mut context = FunctionBuilderContext::new();
    let make = Maker(RefCell::new(Some(FunctionBuilder::new(function, &mut context))));
    let first = make.builder().create_block();
    make.builder().append_block_params_for_function_params(first);
    make.builder().switch_to_block(first);
    make.builder().seal_block(first);
    let [memory, slots, entry] =
        std::array::from_fn(|index| make.emit(|it| it.block_params(first)[index]));
    // Copies, which are not tied to the registers that they came in.
    let [memory, slots] =
        [memory, slots].map(|word| make.emit(|it| it.ins().iadd_imm_s(word.value, 0)));
    let variable = |ty| make.builder().declare_var(ty);
    let mut translator = Translator {
        make: &make,
        program,
        sample,
        memory,
        slots,
        at: 0,
        is_rare: false,
        guard: None,
        pending: BTreeMap::new(),
        registers: (0..register_count(program)).map(|_| variable(I32)).collect(),
        fuel: None,
        indices: RefCell::default(),
        loop_places: HashMap::new(),
        remembers: program.remembers(),
        tables: Vec::new(),
        tabled: 0,
        marks: None,
        helper,
        joins: joins(program, sample),
        blocks: HashMap::new(),
        unwritten: BTreeSet::new(),
        exits: RefCell::default(),
    };
    let entries = translator.enter(part, entry)?;
    translator.write_blocks()?;
    let mut builder = make.0.take()?;
    builder.seal_all_blocks();
    builder.finalize(target);
    Some(Translation { entries, _tables: translator.tables })
}

fn register_count(program: &Program) -> usize {
    let mut end = FIRST_REGISTER;
    for mut instr in program.code.iter().copied() {
        instr.operands(|&mut slot, _| {
            if usize::from(slot) < FIRST_CONSTANT {
                end = end.max(usize::from(slot) + 1);
            }
        });
    }
    end - FIRST_REGISTER
}

fn joins(program: &Program, sample: &Sample) -> Vec<bool> {
    let mut joins = vec![false; program.code.len() + 1];
    for (at, instr) in program.code.iter().enumerate().filter(|&(at, _)| sample.is_compiled(at)) {
        instr.target().into_iter().for_each(|target| joins[target as usize] = true);
        joins[at + 1] |= instr.effect().saves_registers();
    }
    joins
}

impl<'a> Translator<'a> {
    /// Writes the ways in: where play begins, where each turn does, and after each pause.
    fn enter(&mut self, part: Part, entry: Word<'a>) -> Option<Vec<Option<u16>>> {
        let (program, entries) = (self.program, &self.program.entries);
        let plain = |&address: &usize| (address, Vec::new());
        let mut ways: Vec<(usize, Vec<Slot>)> = match part {
            Part::Questions => entries.score.iter().chain(&entries.evaluation).map(plain).collect(),
            Part::Play => {
                let turns = entries.turn.iter().map(|turn| plain(&turn.start));
                // A pause that was optimised away is not at its address.
                let is_there = |&(id, pause): &(usize, &Pause)| matches!(program.code[pause.address], Instr::Choose { pause, .. } | Instr::Throw { pause, .. } if usize::from(pause) == id);
                let pauses =
                    program.pauses.iter().enumerate().filter(is_there).map(|(_, pause)| {
                        let live = pause.live.iter().map(|&(register, _)| register);
                        (
                            pause.address + 1,
                            live.chain(program.code[pause.address].result()).collect(),
                        )
                    });

                turns.chain([plain(&entries.start)]).chain(pauses).collect()
            }
        };
        ways.retain(|&(address, _)| self.sample.is_compiled(address));
        let blocks: Vec<Block> = ways.iter().map(|_| self.new_block()).collect();
        {
            let mut builder = self.make.builder();
            let calls: Vec<_> =
                blocks.iter().map(|&block| builder.func.dfg.block_call(block, &[])).collect();
            let (&last, others) = calls.split_last()?;
            let table = builder.create_jump_table(JumpTableData::new(last, others));
            builder.ins().br_table(entry.value, table);
        }
        let mut numbers = vec![None; program.code.len()];
        for (number, ((address, live), block)) in ways.into_iter().zip(blocks).enumerate() {
            numbers[address] = Some(u16::try_from(number).ok().filter(|_| self.has_room())?);
            self.begin(block);
            live.into_iter().for_each(|register| self.read_again(register));
            self.go_to(address);
        }
        Some(numbers)
    }

    fn write_blocks(&mut self) -> Option<()> {
        while let Some(address) = self.unwritten.pop_first() {
            self.switch_to(self.blocks[&address]);
            self.write_from(address)?;
        }

        for (returned, block) in self.exits.take() {
            self.make.builder().switch_to_block(block);
            let returned = self.make.constant(I64, returned as i64);
            self.make.builder().ins().return_(&[returned.value]);
        }
        Some(())
    }

    pub fn has_room(&self) -> bool {
        let made = &self.make.builder().func.dfg;
        made.num_insts() < MOST_INSTRUCTIONS
            && made.num_blocks() * self.registers.len() < MOST_PLACES
            && self.tabled < MOST_TABLED
    }

    /// Writes instructions until the code jumps or meets another way.
    fn write_from(&mut self, address: usize) -> Option<()> {
        (self.at, self.is_rare) = (address, self.sample.runs[address] == 0);
        while self.has_room() {
            let instr = self.program.code[self.at];
            if self.is_worth_merging(instr) {
                self.merge_branches();
            } else {
                self.write(instr);
                if !instr.falls_through() || matches!(instr, Instr::Call { .. }) {
                    return Some(());
                }
                self.at += 1;
            }
            if self.joins[self.at] || (self.sample.runs[self.at] == 0) != self.is_rare {
                self.go_to(self.at);
                return Some(());
            }
        }
        None
    }

    /// Writes one instruction. Whatever might make it leave comes before any change to the memory.
    pub fn write(&mut self, instr: Instr) {
        use Instr::*;
        match instr {
            Fail(_) | End(_) | Note(_) | Attempt(_) | Label(_) => self.leave(),
            Answer(answer) => self.finish(self.make.number(ANSWERED as i32), self.get(answer)),
            _ => {
                let ways = [
                    Self::branch,
                    Self::compute,
                    Self::move_on_track,
                    Self::sow,
                    Self::rank,
                    Self::use_lists,
                    Self::offer,
                    Self::call,
                    Self::go_through_list,
                    Self::mix_key,
                    Self::sift,
                ];
                if ways.iter().all(|write| write(self, instr).is_none()) {
                    self.interpret();
                }
                self.pay();
            }
        }
    }

    pub fn assign(&self, variable: Variable, word: Word<'a>) {
        self.make.builder().def_var(variable, word.value);
    }

    /// Takes fuel, and gives what is left without looking at it.
    pub fn charge(&mut self, cost: Word<'a>) -> Word<'a> {
        let cost = self.guard.map_or(cost, |guard| guard.pick(cost, 0));
        let fuel = self.fuel.unwrap_or_else(|| self.memory.load(I64, offset_of!(Memory, fuel)));
        *self.fuel.insert(fuel - cost.signed())
    }

    pub fn spend(&mut self, cost: usize) {
        self.spend_on(self.make.number(cost as i32));
    }

    pub fn spend_on(&mut self, cost: Word<'a>) {
        let left = self.charge(cost);
        self.leave_if(left.less(0));
    }

    /// Tells the memory of the fuel spent, once the instruction is sure to be done.
    pub fn pay(&mut self) {
        if let Some(fuel) = self.fuel.take() {
            self.memory.store(offset_of!(Memory, fuel), fuel);
        }
    }
}
