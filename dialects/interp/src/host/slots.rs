//! Lets values that are never live together share a slot. A folded wave has millions, and few at a time.

use crate::step::{Action, Check, Code, Leave, Slot, Step};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const NONE: u32 = u32::MAX;

/// For structured code, where only the end of a loop jumps back.
pub(super) fn share(code: &mut Code) {
    let mut ends = last_uses(code);
    let mut renamed = vec![NONE; code.slots as usize];
    let mut count = 0;
    for (slot, _) in &mut code.initial {
        (renamed[*slot as usize], ends[*slot as usize]) = (count, NONE);
        *slot = count;
        count += 1;
    }
    let (mut free, mut live) = (Vec::new(), BinaryHeap::new());
    for (at, step) in (0..).zip(&mut code.steps) {
        for_each_slot(step, |slot| {
            let old = *slot as usize;
            if renamed[old] == NONE {
                renamed[old] = free.pop().unwrap_or(count);
                count = count.max(renamed[old] + 1);
                live.push(Reverse((ends[old], renamed[old])));
            }
            *slot = renamed[old];
        });
        while let Some(&Reverse((_, slot))) = live.peek().filter(|Reverse((end, _))| *end == at) {
            live.pop();
            free.push(slot);
        }
    }
    code.slots = count;
}

/// The last step that needs each slot. A value from before a loop that is used in it is needed to the loop's end.
fn last_uses(code: &mut Code) -> Vec<u32> {
    let as_loop = |(end, step): (u32, &Step)| match step.action {
        Action::Leave(Leave::Goto(start)) if start as u32 <= end => Some((start as u32, end)),
        _ => None,
    };
    let mut ahead: Vec<_> = (0..).zip(&code.steps).filter_map(as_loop).collect();
    ahead.sort_unstable_by_key(|&(start, end)| (Reverse(start), end));
    let (mut firsts, mut lasts) = (vec![NONE; code.slots as usize], vec![0; code.slots as usize]);
    let mut enclosing = Vec::new();
    for (at, step) in (0..).zip(&mut code.steps) {
        enclosing.extend(std::iter::from_fn(|| ahead.pop_if(|(start, _)| *start == at)));
        for_each_slot(step, |&mut slot| {
            let first = &mut firsts[slot as usize];
            *first = at.min(*first);
            lasts[slot as usize] = enclosing.iter().find(|(start, _)| start > first).map_or(at, |&(_, end)| end);
        });
        enclosing.pop_if(|(_, end)| *end == at);
    }
    lasts
}

fn for_each_slot(step: &mut Step, mut visit: impl FnMut(&mut Slot)) {
    step.predicate.iter_mut().for_each(&mut visit);
    match &mut step.action {
        Action::Compute { operands, result, .. } => operands.iter_mut().chain([result]).for_each(visit),
        Action::Copy { from: a, to: b }
        | Action::Broadcast { from: a, to: b }
        | Action::Argument { offset: a, result: b }
        | Action::Ballot { condition: a, result: b, .. }
        | Action::Diverged { lanes: a, result: b }
        | Action::Leave(Leave::Jump { target: a, mode: b }) => [a, b].into_iter().for_each(visit),
        Action::Shuffle { value, lane: other, result }
        | Action::Check(Check::Undefine { value, condition: other, result, .. }) => {
            [value, other, result].into_iter().for_each(visit)
        }
        Action::Query { result: slot, .. }
        | Action::Check(Check::Forbid { condition: slot, .. })
        | Action::Leave(Leave::Converge { lanes: slot, .. }) => visit(slot),
        Action::Access(access) => {
            access.values.iter_mut().chain(&mut access.results).chain([&mut access.address]).for_each(visit)
        }
        Action::Check(Check::WaveBarrier | Check::Fence(_))
        | Action::Leave(Leave::Goto(_) | Leave::Barrier | Leave::Exit | Leave::Fault(_)) => {}
    }
}
