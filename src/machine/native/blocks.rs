//! Blocks, jumps between them, and the ways back to the interpreter.

use cranelift_codegen::ir::{
    AbiParam, Block, InstBuilder,
    types::{I32, I64},
};

use super::{
    frame::{BEFORE, STOPPED, returned},
    translator::Translator,
    word::Word,
};
use crate::machine::Role;

impl<'a> Translator<'a> {
    pub fn new_block(&self) -> Block {
        self.block_that(self.is_rare)
    }

    pub fn rare_block(&self) -> Block {
        self.block_that(true)
    }

    fn block_that(&self, is_rare: bool) -> Block {
        let block = self.make.builder().create_block();
        if is_rare {
            self.make.builder().set_cold_block(block);
        }
        block
    }

    pub fn switch_to(&self, block: Block) {
        self.indices.take();
        self.make.builder().switch_to_block(block);
    }

    /// Goes on in a block to which every jump has been written.
    pub fn begin(&self, block: Block) {
        self.switch_to(block);
        self.make.builder().seal_block(block);
    }

    /// The block for an address. What is not compiled is left to the interpreter.
    pub fn block(&mut self, address: usize) -> Block {
        if !self.sample.is_compiled(address) {
            return self.exit(BEFORE, address);
        }
        if !self.blocks.contains_key(&address) {
            self.blocks.insert(address, self.block_that(self.sample.runs[address] == 0));
            self.unwritten.insert(address);
        }
        self.blocks[&address]
    }

    fn exit(&self, kind: u32, address: usize) -> Block {
        let returned = returned(kind, address);
        *self.exits.borrow_mut().entry(returned).or_insert_with(|| self.rare_block())
    }

    pub fn jump(&self, block: Block) {
        self.make.builder().ins().jump(block, &[]);
    }

    pub fn go_to(&mut self, address: usize) {
        let block = self.block(address);
        self.jump(block);
    }

    pub fn jump_if(&self, holds: Word<'a>, block: Block) {
        let otherwise = self.new_block();
        self.make.builder().ins().brif(holds.value, block, &[], otherwise, &[]);
        let indices = self.indices.take();
        self.begin(otherwise);
        self.indices.replace(indices);
    }

    pub fn go_to_if(&mut self, holds: Word<'a>, address: usize) {
        let block = self.block(address);
        self.jump_if(holds, block);
    }

    /// Writes a way aside, which must end in a jump or a return.
    pub fn aside(&mut self, holds: Word<'a>, block: Block, write: impl FnOnce(&mut Self)) {
        let otherwise = self.new_block();
        self.make.builder().ins().brif(holds.value, block, &[], otherwise, &[]);
        self.begin(block);
        write(self);
        self.begin(otherwise);
    }

    /// Returns from the function, with the two halves that `frame::exit` reads.
    pub fn finish(&self, kind: Word<'a>, value: Word<'a>) {
        let returned = (kind.to(I64) << 32) | value.to(I64);
        self.make.builder().ins().return_(&[returned.value]);
    }

    /// Leaves the instruction in hand, and the rest of the step, to the interpreter.
    pub fn leave(&self) {
        let exit = self.exit(BEFORE, self.at);
        self.jump(exit);
    }

    pub fn leave_if(&self, holds: Word<'a>) {
        let exit = self.exit(BEFORE, self.at);
        self.jump_if(self.guarded(holds), exit);
    }

    pub fn guarded(&self, holds: Word<'a>) -> Word<'a> {
        self.guard.map_or(holds, |guard| guard & holds)
    }

    /// Has the interpreter do the instruction in hand, and goes on natively.
    pub fn interpret(&mut self) {
        let mut instr = self.program.code[self.at];
        let (helper, at) =
            (self.make.constant(I64, self.helper as i64), self.make.number(self.at as i32));
        let next = self.make.emit(|it| {
            let mut signature = it.func.signature.clone();
            signature.params = [I64, I32].map(AbiParam::new).into();
            signature.returns = vec![AbiParam::new(I32)];
            let signature = it.import_signature(signature);
            // A copy, or the memory would be moved to the argument's register all over the function.
            let arguments = [it.ins().iadd_imm_s(self.memory.value, 0), at.value];
            let call = it.ins().call_indirect(signature, helper.value, &arguments);
            it.inst_results(call)[0]
        });
        let stopped = self.exit(STOPPED, 0);
        self.jump_if(next.is(STOPPED), stopped);
        instr.operands(|&mut slot, role| {
            if role != Role::Read {
                self.read_again(slot);
            }
        });
        if let Some(target) = instr.target() {
            self.go_to_if(next.is(target), target as usize);
        }
    }

    /// Interprets the instruction in hand if something holds, and otherwise writes a quicker way.
    pub fn interpret_if(&mut self, holds: Word<'a>, quicker: impl FnOnce(&mut Self)) {
        let after = self.new_block();
        self.aside(holds, self.rare_block(), |it| {
            it.interpret();
            it.jump(after);
        });
        quicker(self);
        self.pay();
        self.jump(after);
        self.begin(after);
    }
}
