//! Values in the code being made, with operators that emit Cranelift's instructions.

use std::{
    cell::{RefCell, RefMut},
    ops,
};

use cranelift_codegen::ir::{
    InstBuilder, InstructionData, MemFlagsData, Opcode, Type, Value,
    condcodes::{CondCode, IntCC},
    types::{I8, I32, I32X4, I64, I128},
};
use cranelift_frontend::{FunctionBuilder, Variable};

/// The function being made.
pub struct Maker<'a>(pub RefCell<Option<FunctionBuilder<'a>>>);

/// A number, an address, a truth or a vector.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub value: Value,
    maker: &'a Maker<'a>,
}

impl<'a> Maker<'a> {
    pub fn builder(&self) -> RefMut<'_, FunctionBuilder<'a>> {
        RefMut::map(self.0.borrow_mut(), |it| it.as_mut().expect("the function is not finished"))
    }

    pub fn emit(&'a self, make: impl FnOnce(&mut FunctionBuilder<'a>) -> Value) -> Word<'a> {
        Word { value: make(&mut self.builder()), maker: self }
    }

    pub fn constant(&'a self, ty: Type, number: i64) -> Word<'a> {
        if ty == I32X4 {
            return self.vector([number as i32; 4]);
        }
        self.emit(|it| it.ins().iconst(ty, number))
    }

    pub fn number(&'a self, number: i32) -> Word<'a> {
        self.constant(I32, number.into())
    }

    pub fn vector(&'a self, lanes: [i32; 4]) -> Word<'a> {
        self.emit(|it| {
            let bytes = lanes.map(i32::to_le_bytes).concat();
            let constant = it.func.dfg.constants.insert(bytes.into());
            it.ins().vconst(I32X4, constant)
        })
    }

    pub fn read(&'a self, variable: Variable) -> Word<'a> {
        self.emit(|it| it.use_var(variable))
    }
}

/// A word, or a constant that takes the type of the word that it is used with.
pub trait Operand<'a>: Copy {
    fn like(self, other: Word<'a>) -> Word<'a>;
}

impl<'a> Operand<'a> for Word<'a> {
    fn like(self, _: Word<'a>) -> Word<'a> {
        self
    }
}

macro_rules! constants {
    ($($number:ty),*) => {$(
        impl<'a> Operand<'a> for $number {
            fn like(self, other: Word<'a>) -> Word<'a> {
                other.maker.constant(other.ty(), self as i64)
            }
        }
    )*};
}
constants!(i32, u32, u64, usize);

macro_rules! operators {
    ($($operator:ident $method:ident $instruction:ident $fold:expr;)*) => {$(
        impl<'a, T: Operand<'a>> ops::$operator<T> for Word<'a> {
            type Output = Word<'a>;

            fn $method(self, other: T) -> Word<'a> {
                let (other, fold): (_, Option<fn(i32, i32) -> i32>) = (other.like(self), $fold);
                match (fold, self.known(), other.known()) {
                    (Some(fold), Some(a), Some(b)) => self.maker.number(fold(a, b)),
                    _ if other.bits() == Some(0) && stringify!($method) != "bitand" => self,
                    _ => self.maker.emit(|it| it.ins().$instruction(self.value, other.value)),
                }
            }
        }
    )*};
}

// Sums of constants are worked out at once, so that the translator sees which slot they name.
operators! {
    Add add iadd Some(i32::wrapping_add);
    Sub sub isub Some(i32::wrapping_sub);
    BitAnd bitand band None;
    BitOr bitor bor None;
    BitXor bitxor bxor None;
    Shl shl ishl None;
    Shr shr ushr None;
}

impl<'a, T: Operand<'a>> ops::Mul<T> for Word<'a> {
    type Output = Word<'a>;

    fn mul(self, other: T) -> Word<'a> {
        let other = other.like(self);
        match other.bits() {
            Some(1) => self,
            Some(by @ 2..) if by.count_ones() == 1 => self << by.ilog2(),
            _ => self.maker.emit(|it| it.ins().imul(self.value, other.value)),
        }
    }
}

macro_rules! methods {
    ($($(#[$doc:meta])* $method:ident $instruction:ident $($condition:ident)?;)*) => {
        impl<'a> Word<'a> {$(
            $(#[$doc])*
            pub fn $method(self, other: impl Operand<'a>) -> Word<'a> {
                let other = other.like(self).value;
                self.maker.emit(|it| it.ins().$instruction($(IntCC::$condition,)? self.value, other))
            }
        )*}
    };
}

methods! {
    is icmp Equal;
    is_not icmp NotEqual;
    less icmp SignedLessThan;
    more icmp SignedGreaterThan;
    /// A negative number counts as higher than any other.
    outside icmp UnsignedGreaterThan;
    /// Likewise.
    held_to umin;
    least smin;
    most smax;
    high_product umulhi;
}

impl<'a> ops::Not for Word<'a> {
    type Output = Word<'a>;

    /// Of a truth.
    fn not(self) -> Word<'a> {
        match self.definition() {
            Some(InstructionData::IntCompare { cond, args: [a, b], .. }) => {
                self.maker.emit(|it| it.ins().icmp(cond.complement(), a, b))
            }
            _ => self ^ self.maker.constant(I8, 1),
        }
    }
}

impl<'a> Word<'a> {
    pub fn ty(self) -> Type {
        self.maker.builder().func.dfg.value_type(self.value)
    }

    fn definition(self) -> Option<InstructionData> {
        let dfg = &self.maker.builder().func.dfg;
        dfg.value_def(self.value).inst().map(|instruction| dfg.insts[instruction])
    }

    /// Its value, if it is a constant of 32 bits.
    pub fn known(self) -> Option<i32> {
        self.bits().filter(|_| self.ty() == I32).map(|bits| bits as i32)
    }

    fn bits(self) -> Option<i64> {
        match self.definition()? {
            InstructionData::UnaryImm { opcode: Opcode::Iconst, imm } => Some(imm.bits()),
            _ => None,
        }
    }

    /// Cut short, or widened with zeros.
    pub fn to(self, ty: Type) -> Word<'a> {
        match self.ty().bits().cmp(&ty.bits()) {
            std::cmp::Ordering::Less => self.maker.emit(|it| it.ins().uextend(ty, self.value)),
            std::cmp::Ordering::Equal => self,
            std::cmp::Ordering::Greater => self.maker.emit(|it| it.ins().ireduce(ty, self.value)),
        }
    }

    /// Widened with its sign.
    pub fn signed(self) -> Word<'a> {
        if let Some(number) = self.known() {
            return self.maker.constant(I64, number.into());
        }
        self.maker.emit(|it| it.ins().sextend(I64, self.value))
    }

    /// Of a truth: one word if it holds and the other if not, without a branch.
    pub fn pick(self, yes: Word<'a>, no: impl Operand<'a>) -> Word<'a> {
        let no = no.like(yes);
        self.maker.emit(|it| it.ins().select(self.value, yes.value, no.value))
    }

    /// The quotient and the remainder, rounded down. The divisor must be above zero.
    pub fn divided(self, divisor: impl Operand<'a>) -> (Word<'a>, Word<'a>) {
        let divisor = divisor.like(self);
        if let Some(by @ 1..) = divisor.known().map(i64::from) {
            // Enough whole divisors to lift any number to zero or above.
            let lift = (1 << 31) / by + 1;
            let quotient =
                ((self.signed() + (lift * by) as u64).quotient(by as u64) - lift as u64).to(I32);
            return (quotient, self - quotient * divisor);
        }
        let quotient = self.maker.emit(|it| it.ins().sdiv(self.value, divisor.value));
        let rest = self - quotient * divisor;
        let borrow = self.maker.emit(|it| it.ins().sshr_imm_u(rest.value, 31));
        (quotient + borrow, rest + (borrow & divisor))
    }

    /// Of a number of at most 33 bits, divided by one of at most 31: by multiplying, which is quicker.
    pub fn quotient(self, divisor: u64) -> Word<'a> {
        match divisor {
            0 | 1 => self,
            _ if divisor.is_power_of_two() => self >> divisor.ilog2(),
            _ => self.high_product(u64::MAX / divisor + 1),
        }
    }

    /// The two halves of a product, combined by "exclusive or".
    pub fn folded_product(self, other: Word<'a>) -> Word<'a> {
        let product = self.to(I128) * other.to(I128);
        self.maker.emit(|it| {
            let (low, high) = it.ins().isplit(product.value);
            it.ins().bxor(low, high)
        })
    }

    /// Of an address: that of the word so many on.
    pub fn step(self, words: Word<'a>) -> Word<'a> {
        self + (words.to(I64) << 2)
    }

    /// Of an address: what lies so many bytes on.
    pub fn load(self, ty: Type, offset: usize) -> Word<'a> {
        self.maker.emit(|it| it.ins().load(ty, access(), self.value, offset as i32))
    }

    pub fn store(self, offset: usize, word: Word<'a>) {
        self.maker.builder().ins().store(access(), word.value, self.value, offset as i32);
    }
}

fn access() -> MemFlagsData {
    MemFlagsData::new().with_notrap()
}
