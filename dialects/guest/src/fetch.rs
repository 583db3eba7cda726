//! Fetch shaders: code in guest memory that a vertex shader calls, through a pointer in its user data.

use crate::constants::{Machine, Registers, argument_mark};
use crate::decode::Decoder;
use crate::{Flow, GuestError, Program, Transfer};
use relane_ir::ShaderStage;
use relane_lang::{EvalError, Settings, Spec};
use std::sync::Arc;

/// The call comes before the shader's own work, since that needs the vertex.
const MOST_INSTRUCTIONS_BEFORE: usize = 64;
const MOST_WORDS: u64 = 1024;
const ADDRESS_MASK: u64 = (1 << 48) - 1;

/// Where a vertex shader calls its fetch shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FetchCall {
    address: u32,
    /// The first of the two words of user data that point to the code.
    pub user_word: u32,
}

impl FetchCall {
    /// The call that a program has, if any. It must then be [linked](Self::link) before it is decoded.
    pub fn find(spec: &Spec, program: &Program) -> Result<Option<Self>, GuestError> {
        let kernel = &program.kernel;
        let Some(entry) = spec.entry(&kernel.architecture).filter(|_| kernel.stage == ShaderStage::Vertex) else {
            return Ok(None);
        };
        let settings = &Settings::new(spec).with_kernel(spec, kernel);
        let mut decoder = Decoder::new(spec, settings, program)?;
        let (mut addresses, mut next) = (Vec::new(), kernel.entry);
        loop {
            let (op, instruction) = decoder.at(next)?;
            let flow = Flow::of(spec, settings, op, &instruction, next);
            let transfers = flow.map_err(|error| decoder.error(next, &error))?.transfers;
            addresses.push(next);
            next += instruction.size;
            match transfers[..] {
                [Transfer::CallIndirect] => break,
                [] if addresses.len() < MOST_INSTRUCTIONS_BEFORE => {}
                _ => return Ok(None),
            }
        }

        let mut machine = Machine::new(spec, settings, kernel.wave_size, Registers::new());
        machine.enter_with_marks(entry).map_err(|error| decoder.error(kernel.entry, &error))?;
        let (mut before, address) = (Registers::new(), addresses[addresses.len() - 1]);
        for at in addresses {
            let (op, instruction) = decoder.at(at)?;
            before = machine.registers.clone();
            machine.run(op, &instruction, at, kernel.mode).map_err(|error| decoder.error(at, &error))?;
        }
        // The call shows only the low word of its target.
        let holds =
            |index: u16, word| before.get(&index).and_then(|known| known.as_constant()) == Some(mark(word).into());
        let is_pointer = |&word: &u32| {
            machine.exits[0].1 == Some(mark(word))
                && before.keys().any(|&at| holds(at, word) && holds(at + 1, word + 1))
        };
        Ok((0..kernel.argument_bytes() / 4).find(is_pointer).map(|user_word| Self { address, user_word }))
    }

    /// Where the fetch shader lies.
    pub fn pointer(user_word: u32, user_data: &[u8]) -> u64 {
        let pointer = user_data.get(4 * user_word as usize..).and_then(<[u8]>::first_chunk);
        pointer.map_or(0, |&bytes| u64::from_le_bytes(bytes)) & ADDRESS_MASK
    }

    /// The words that may be the fetch shader's. `read` gives the one at a guest address.
    pub fn read(pointer: u64, mut read: impl FnMut(u64) -> Option<u32>) -> Vec<u32> {
        (0..MOST_WORDS).map_while(|word| read(pointer + 4 * word)).collect()
    }

    /// Appends the fetch shader to the program, and gives the words that are its own. What is made of the program then
    /// holds only for those.
    pub fn link(self, spec: &Spec, program: &mut Program, pointer: u64, words: &[u32]) -> Result<Vec<u32>, GuestError> {
        let start = program.code.len().next_multiple_of(4);
        let with = |words: &[u32]| -> Arc<[u8]> {
            let own = program.code.iter().copied().chain(std::iter::repeat(0)).take(start);
            own.chain(words.iter().flat_map(|word| word.to_le_bytes())).collect()
        };

        let mut callee = Program { code: with(words), ..program.clone() };
        callee.kernel.entry = start as u32;
        let settings = &Settings::new(spec).with_kernel(spec, &callee.kernel);
        let mut decoder = Decoder::new(spec, settings, &callee)?;
        let end = match decoder.reachable(&callee.kernel, true) {
            Ok(addresses) => addresses.into_iter().flatten().max().unwrap_or(start as u32),
            Err(GuestError::PastEnd { .. }) => {
                let cause = format!("the fetch shader at guest address {pointer:#x} cannot be read to its end");
                decoder.at(self.address)?;
                return Err(decoder.error(self.address, &EvalError::refusal(cause)));
            }
            Err(error) => return Err(error),
        };
        let words = &words[..((end + decoder.at(end)?.1.size) as usize - start) / 4];

        program.code = with(words);
        let kernel = &mut program.kernel;
        kernel.data.bytes = program.code.clone();
        kernel.indirect_targets.insert(self.address, vec![start as u32]);
        Ok(words.to_vec())
    }
}

fn mark(user_word: u32) -> u32 {
    argument_mark(4 * user_word)
}
