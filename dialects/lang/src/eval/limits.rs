//! Bounds on an evaluation, so that a faulty spec gives an error and exhausts neither time, memory nor the stack.

use super::{EvalError, Evaluated, Evaluator};
use relane_ir::Term;

/// A step is one of a body, a turn of a `for`, or an item or byte that is copied or compared.
const MAX_STEPS: usize = 1 << 22;
/// Calls, loops and sides of an `if` in progress.
const MAX_NESTING: u32 = 1000;
/// The items and bytes in a term, at any depth. A part that is shared counts each time.
const MAX_TERM_SIZE: usize = 1 << 20;
/// The IR's text must be able to hold a term.
const MAX_TERM_DEPTH: u32 = 24;

/// What an evaluator has used.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    steps: usize,
    nesting: u32,
}

impl Evaluator<'_> {
    #[inline(always)]
    pub(super) fn spend(&mut self, steps: usize) -> Evaluated<()> {
        self.effort.steps += steps;
        if self.effort.steps > MAX_STEPS { Err(too_many("steps", MAX_STEPS)) } else { Ok(()) }
    }

    /// Takes a step that may recurse.
    #[inline(always)]
    pub(super) fn nested<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> Evaluated<T>) -> Evaluated<T> {
        self.spend(1)?;
        if self.effort.nesting == MAX_NESTING {
            return Err(too_many("levels of nesting", MAX_NESTING as usize));
        }
        self.effort.nesting += 1;
        let result = evaluate(self);
        self.effort.nesting -= 1;
        result
    }

    /// Pays for building, copying or comparing a term.
    #[inline(always)]
    pub(super) fn weigh(&mut self, term: &Term) -> Evaluated<()> {
        if term.is_compound() { self.weigh_compound(term) } else { Ok(()) }
    }

    fn weigh_compound(&mut self, term: &Term) -> Evaluated<()> {
        let mut size = 0;
        add_size(term, 0, &mut size)?;
        self.spend(size)
    }

    #[inline]
    pub(super) fn weighed(&mut self, term: Term) -> Evaluated {
        self.weigh(&term).map(|()| term)
    }
}

#[inline]
fn add_size(term: &Term, depth: u32, size: &mut usize) -> Evaluated<()> {
    match term {
        Term::Text(text) => grow(size, text.len()),
        Term::List(items) | Term::Record(_, items) => add_sizes(items, depth + 1, size),
        _ => Ok(()),
    }
}

fn add_sizes(items: &[Term], depth: u32, size: &mut usize) -> Evaluated<()> {
    if depth > MAX_TERM_DEPTH {
        return Err(too_many("levels of lists", MAX_TERM_DEPTH as usize));
    }
    grow(size, items.len())?;
    items.iter().filter(|item| item.is_compound()).try_for_each(|item| add_size(item, depth, size))
}

fn grow(size: &mut usize, by: usize) -> Evaluated<()> {
    *size += by;
    if *size > MAX_TERM_SIZE { Err(too_many("items in a list or text", MAX_TERM_SIZE)) } else { Ok(()) }
}

#[cold]
fn too_many(what: &str, most: usize) -> EvalError {
    EvalError::new(format!("evaluating this takes more than {most} {what}"))
}
