//! Making native code, calling it and freeing it. This is the crate's only `unsafe`.
//!
//! The code is safe to run on any [`Memory`], whatever the bytecode says, because the translator can
//! form an address in only these ways:
//!
//! - a field of the memory, at an offset that `offset_of!` gives;
//! - a slot, whose number is cut to the slots' range (`cells.rs`);
//! - a bucket of the history, or a byte of a table on its own stack, by a number cut to their range;
//! - a word of a buffer, checked against its size or held inside it (`buffers.rs`);
//! - an entry of a table that the [`Code`] owns, held inside it likewise.
//!
//! It calls nothing but [`interpret_one`], and does not recurse, so it takes little stack.

#![allow(unsafe_code)]

use std::sync::{Mutex, PoisonError};

use cranelift_codegen::{
    isa::OwnedTargetIsa,
    settings::{self, Configurable},
};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::{
    Part, frame,
    sample::Sample,
    translator::{Translation, translate},
};
use crate::machine::{Memory, Program};

/// In bytes. Code that would need more is not used.
const MOST_STACK: u32 = 32 << 10;

/// It is given the memory, its slots, and the number of the way in.
type Function = unsafe extern "C" fn(*mut Memory, *mut i32, u32) -> u64;

pub struct Code {
    function: Function,
    translation: Translation,
    _pages: Pages,
}

/// Where the code lies. The lock is never taken; it lets threads share what none of them touches.
struct Pages(Mutex<Option<JITModule>>);

impl Code {
    /// Nothing if the processor or the system does not allow it, or the program is too large.
    pub fn of(program: &Program, part: Part, sample: &Sample) -> Option<Code> {
        let module = JITModule::new(JITBuilder::with_isa(processor()?, default_libcall_names()));
        let mut pages = Pages(Mutex::new(Some(module)));
        let module = pages.module().as_mut()?;
        let (mut context, helper) = (module.make_context(), interpret_one as *const ());
        let (target, helper) = (module.target_config(), helper.expose_provenance());
        let translation = translate(program, part, sample, &mut context.func, target, helper)?;
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        let defined = module.define_function(id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        context
            .compiled_code()?
            .buffer
            .frame_layout()
            .filter(|it| it.frame_to_fp_offset <= MOST_STACK)?;
        module.finalize_definitions().ok()?;
        // SAFETY: `translate` gave the function this signature, in the system's calling convention.
        let function = unsafe {
            std::mem::transmute::<*const u8, Function>(module.get_finalized_function(id))
        };
        Some(Code { function, translation, _pages: pages })
    }

    /// [`frame::exit`] reads what it gives.
    #[inline(always)]
    pub fn run(&self, program: &Program, memory: &mut Memory, address: usize) -> u64 {
        let Some(&Some(entry)) = self.translation.entries.get(address) else {
            return frame::returned(frame::BEFORE, address);
        };
        frame::refresh(memory, true);
        memory.frame.program = std::ptr::from_ref(program).expose_provenance();
        let slots = memory.slots.0.as_mut_ptr();
        // SAFETY: the code and its tables live as long as `self`. It keeps to the addresses listed
        // above, in a memory that is ours alone until it returns and whose frame is fresh.
        unsafe { (self.function)(memory, slots, entry.into()) }
    }
}

/// # Safety
/// Only for native code to call, with the memory that [`Code::run`] gave it.
unsafe extern "C" fn interpret_one(memory: *mut Memory, address: u32) -> u32 {
    // SAFETY: both are borrowed by `Code::run`, which does not touch them until the code returns.
    // The interpreter never moves the slots, and the code keeps no other address across this call.
    let (program, memory) =
        unsafe { (&*std::ptr::with_exposed_provenance((*memory).frame.program), &mut *memory) };
    frame::interpret_one(program, memory, address as usize)
}

impl Pages {
    fn module(&mut self) -> &mut Option<JITModule> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        if let Some(module) = self.module().take() {
            // SAFETY: the only pointer to the function is in the `Code` that is being dropped, and
            // whoever runs it borrows that.
            unsafe { module.free_memory() }
        }
    }
}

/// The translator takes addresses of 64 bits, the low byte first, and vectors of four words.
fn processor() -> Option<OwnedTargetIsa> {
    let is_suited = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"))
        && cfg!(all(target_pointer_width = "64", target_endian = "little"));
    let mut flags = settings::builder();
    // The bytecode is already optimised, and more passes only moved loads away from their uses.
    flags.set("opt_level", "none").ok()?;
    flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }).ok()?;
    flags.set("enable_probestack", "true").ok()?;
    flags.set("probestack_strategy", "inline").ok()?;
    cranelift_native::builder().ok().filter(|_| is_suited)?.finish(settings::Flags::new(flags)).ok()
}
