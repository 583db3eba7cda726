//! A masked loop carries the lanes that are done. Once each lane has a loop of its own, that flag is the same in every
//! turn that the lane takes.

use crate::{Context, Outcome, dead_code};
use relane_ir::{Function, Module, Op, OpRef, Type, Value};
use relane_lang::Relaxations;
use relane_specs::gpu;
use rustc_hash::FxHashSet;

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    let function = &mut module.function;
    let carries_flag = |op: &Op| op.id == gpu::REPEAT && op.operands.iter().any(|&first| function[first] == Type::BOOL);
    let loops: Vec<OpRef> = function.walk(function.body).filter(|&op| carries_flag(&function[op])).collect();
    if loops.is_empty() {
        return Ok(Relaxations::NONE);
    }
    let is_cleared = |op: &&Op| op.id == gpu::CONSTANT && op.attributes == 0;
    let cleared: FxHashSet<Value> = function.ops().filter(is_cleared).map(|op| op.results[0]).collect();
    for repeat in loops {
        let Some(index) = ending_flag(function, &function[repeat]) else { continue };
        let (body, first) = (function[repeat].regions[0], function[repeat].operands[index]);
        if cleared.contains(&first) {
            let argument = function[body].arguments[index];
            for op in Vec::from_iter(function.walk(body)) {
                function[op]
                    .operands
                    .iter_mut()
                    .filter(|operand| **operand == argument)
                    .for_each(|operand| *operand = first);
            }
        }
    }
    dead_code::run(context, module)
}

/// Which of a loop's arguments gets the opposite of whether the lane goes on.
fn ending_flag(function: &Function, repeat: &Op) -> Option<usize> {
    let (body, yielded) = (&function[repeat.regions[0]], function.yielded(repeat.regions[0]));
    let mut ops = body.ops.iter().map(|&op| &function[op]);
    let negation = ops.rfind(|op| op.id == gpu::NOT && op.results[0] == yielded[0])?;
    yielded[1..].iter().position(|&next| next == negation.operands[0])
}
