//! Frames, and calls of functions, methods and constructors.
//!
//! Each call is given the `room` above its caller's slots, with its arguments at the start.

use super::steps::{copy, take};
use super::{EvalError, Evaluated, Evaluator, error, integer};
use crate::Body;
use crate::syntax::Target;
use crate::tables::Function;
use relane_ir::{Callee, Symbol, Term};

/// Functions may recurse on static arguments. This stops one that never ends.
const MAX_CALL_DEPTH: u32 = 100;

/// Gives `run` at least `size` empty slots, which lie on the machine's stack if `USUAL` of them will do.
#[inline(always)]
pub(super) fn with_room<const USUAL: usize, T>(size: usize, run: impl FnOnce(&mut [Term]) -> T) -> T {
    let (mut usual, mut large) = ([const { Term::Unit }; USUAL], Vec::new());
    if size > USUAL {
        large.resize(size + USUAL, Term::Unit);
    }
    let result = run(if size > USUAL { &mut large } else { &mut usual });
    usual.iter_mut().filter(|slot| slot.is_compound()).for_each(|slot| *slot = Term::Unit);
    std::mem::forget(usual);
    result
}

/// Runs in `room` if that has `size` slots, and else in a larger one to which the first `filled` move.
#[inline(always)]
fn grown(room: &mut [Term], filled: usize, size: usize, run: impl FnOnce(&mut [Term]) -> Evaluated) -> Evaluated {
    #[inline(never)]
    fn moved(filled: &mut [Term], size: usize, run: impl FnOnce(&mut [Term]) -> Evaluated) -> Evaluated {
        with_room::<32, _>(size.max(filled.len()), |room| {
            room[..filled.len()].swap_with_slice(filled);
            run(room)
        })
    }
    if size <= room.len() { run(room) } else { moved(&mut room[..filled], size, run) }
}

impl<'a> Evaluator<'a> {
    pub fn run(&mut self, body: &'a Body, arguments: &[Term]) -> Evaluated {
        self.run_filled(body, arguments.len(), |frame| frame.clone_from_slice(arguments))
    }

    /// `fill` gives the first `count` slots their values.
    #[inline(always)]
    pub(super) fn run_filled(&mut self, body: &'a Body, count: usize, fill: impl FnOnce(&mut [Term])) -> Evaluated {
        let code = body.code(self.spec);
        with_room::<16, _>(code.frame_size.max(count), |frame| {
            fill(&mut frame[..count]);
            self.deeper(|evaluator| evaluator.value_of(code, frame))
        })
    }

    /// Calls a function, or applies an op.
    pub fn invoke(&mut self, callee: Callee, arguments: &[Term]) -> Evaluated {
        self.call(Target::Callee(callee), &mut arguments.to_vec(), arguments.len())
    }

    #[inline(always)]
    pub(super) fn deeper(&mut self, evaluate: impl FnOnce(&mut Self) -> Evaluated) -> Evaluated {
        if self.depth == MAX_CALL_DEPTH {
            return Err(EvalError::new("calls are nested too deeply"));
        }
        self.depth += 1;
        let result = evaluate(self);
        self.depth -= 1;
        result
    }

    #[inline(always)]
    pub(super) fn call(&mut self, target: Target, room: &mut [Term], count: usize) -> Evaluated {
        match target {
            Target::Callee(Callee::Function(index)) => self.call_function(index, room, count),
            Target::Callee(Callee::Op(op)) => self.apply_op(op, &mut room[..count]),
            Target::Builtin(builtin) => self.builtin(builtin, &room[..count]),
            Target::Record(record) => self.record(record, &mut room[..count]),
            Target::Enum(owner) => self.member(owner, &room[0]),
        }
    }

    #[inline(never)]
    fn record(&mut self, record: u16, fields: &mut [Term]) -> Evaluated {
        self.weighed(Term::Record(record, fields.iter_mut().map(take).collect()))
    }

    #[inline(never)]
    fn member(&self, owner: u16, number: &Term) -> Evaluated {
        let (number, known) = (integer(number)?, &self.spec.registry.enums[owner as usize]);
        let member = known.members.iter().find(|member| member.number == number);
        let member = member.ok_or_else(|| EvalError::refusal(format!("{number} is not a known {}", known.name)))?;
        Ok(Term::Symbol(Symbol { name: member.symbol, owner: Some(owner) }))
    }

    #[inline(never)]
    fn call_function(&mut self, index: u16, room: &mut [Term], count: usize) -> Evaluated {
        let function = &self.spec.functions[index as usize];
        let code = function.body().code(self.spec);
        self.deeper(|evaluator| {
            if count == function.params.len() && code.frame_size <= room.len() {
                return evaluator.value_of(code, room);
            }
            evaluator.call_with_defaults(function, room, count)
        })
    }

    #[inline(never)]
    fn call_with_defaults(&mut self, function: &'a Function, room: &mut [Term], count: usize) -> Evaluated {
        let (spec, code) = (self.spec, function.body().code(self.spec));
        let mismatch = || EvalError::new(format!("`{}` does not take this many arguments", function.name));
        let omitted = function.params.get(count..).ok_or_else(mismatch)?;
        let sizes = omitted.iter().flatten().map(|default| default.code(spec).frame_size);
        grown(room, count, sizes.fold(code.frame_size, usize::max), |frame| {
            for (default, slot) in omitted.iter().zip(count..) {
                let value = self.value_of(default.as_ref().ok_or_else(mismatch)?.code(spec), frame)?;
                copy(value, &mut frame[slot]);
            }
            self.value_of(code, frame)
        })
    }

    /// The function that is a method of an operand, and the number of the operand's fields.
    #[inline]
    pub(super) fn method(&self, receiver: &Term, name: u16) -> Option<(u16, usize)> {
        let Term::Record(record, fields) = receiver else { return None };
        self.spec.methods[*record as usize]
            .iter()
            .find(|method| method.0 == name)
            .map(|method| (method.1, fields.len()))
    }

    /// An operand's fields come between it and the other arguments.
    #[inline(never)]
    pub(super) fn call_method(
        &mut self,
        name: u16,
        otherwise: Option<Target>,
        room: &mut [Term],
        count: usize,
    ) -> Evaluated {
        let spec = self.spec;
        if let Some((function, inserted)) = self.method(&room[0], name) {
            let method = &spec.functions[function as usize];
            // A default may read any field.
            let (code, has_defaults) = (method.body().code(spec), count + inserted < method.params.len());
            return grown(room, count, count + inserted, |room| {
                (1..count).rev().for_each(|argument| room.swap(argument, argument + inserted));
                if let [Term::Record(_, fields), slots @ ..] = room {
                    let read = fields
                        .iter()
                        .zip(slots)
                        .enumerate()
                        .filter(|&(index, _)| has_defaults || code.reads(1 + index));
                    read.for_each(|(_, (field, slot))| copy(field.clone(), slot));
                }
                self.call_function(function, room, count + inserted)
            });
        }
        let missing = || {
            let receiver = match &room[0] {
                Term::Record(record, _) => format!("`{}`", spec.registry.records[*record as usize].name),
                other => error::describe(other),
            };
            EvalError::new(format!("{receiver} has no method `{}`", spec.registry.symbols[name as usize]))
        };
        self.call(otherwise.ok_or_else(missing)?, room, count)
    }

    pub(super) fn apply(&mut self, callee: Term, room: &mut [Term], count: usize) -> Evaluated {
        match callee {
            Term::Function(callee) => self.call(Target::Callee(callee), room, count),
            Term::Type(ty) if count == 1 => self.convert(take(&mut room[0]), ty),
            other => Err(EvalError::expected("a function, or a type with one argument", &other)),
        }
    }
}
