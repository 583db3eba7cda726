//! A compiler divides, or takes a root, by a short sequence that suits most operands, and calls a long routine of its
//! own for the rest. The container names such routines, and the guest's spec has an op of the same name for each that it
//! knows. The routine has no calling convention, so the short path tells where its operands and its result are.

use crate::definitions::{Definitions, is_total};
use crate::{Context, Outcome, dead_code, require_ssa};
use relane_ir::{Function, Kernel, Module, Op, OpId, OpRef, RegionRef, Term, Value};
use relane_lang::{Builder, Relaxations, Spec};
use relane_specs::gpu;
use rustc_hash::FxHashSet;
use std::ops::Range;

/// How many values a test for the long path may depend on.
const MOST_TESTED: usize = 1024;

struct Routine {
    code: Range<u32>,
    op: OpId,
}

/// A result of a branch, which is a routine's on one side.
struct Site {
    routine: OpId,
    long_side: usize,
    position: usize,
    /// The ops that take the result's word from the float, last first.
    casts: Vec<Op>,
    /// Those of the last residual, `estimate * factor + addend`.
    operands: [Value; 2],
}

struct Finder<'a> {
    spec: &'a Spec,
    routines: Vec<Routine>,
    definitions: Definitions,
    /// The host has exact instructions, which beat the short path too.
    replaces_both: bool,
    has_found: bool,
}

pub(crate) fn run(context: &Context, module: &mut Module) -> Outcome {
    let (spec, routines) = (context.spec, known_routines(context.spec, &module.kernel));
    let relaxed = Relaxations::named(spec, "nan_payloads").filter(|&needed| context.allowed.includes(needed));
    let Some(relaxed) = relaxed.filter(|_| !routines.is_empty()) else { return Ok(Relaxations::NONE) };
    require_ssa(context, module, "recover-routines")?;
    let (definitions, replaces_both) = (Definitions::of(&module.function), context.host.flag(spec, "host.lockstep"));
    let (mut finder, body) =
        (Finder { spec, routines, definitions, replaces_both, has_found: false }, module.function.body);
    finder.region(&mut Builder::new(spec, &mut module.function), body);
    if finder.has_found { Ok(relaxed | dead_code::run(context, module)?) } else { Ok(Relaxations::NONE) }
}

fn known_routines(spec: &Spec, kernel: &Kernel) -> Vec<Routine> {
    let known = |entry: &Term| {
        let Term::List(fields) = entry else { return None };
        let [Term::Int(start), Term::Text(name)] = &fields[..] else { return None };
        let (start, dialect) = (u32::try_from(*start).ok()?, &spec.architecture(&kernel.architecture)?.0.dialect);
        let end = kernel.functions.iter().copied().filter(|&other| other > start).min();
        Some(Routine {
            code: start..end.unwrap_or(u32::MAX),
            op: spec.registry.op_named(&format!("{dialect}.{name}"))?,
        })
    };
    match kernel.properties.get("routines") {
        Some(Term::List(entries)) => entries.iter().filter_map(known).collect(),
        _ => Vec::new(),
    }
}

impl Finder<'_> {
    fn region(&mut self, builder: &mut Builder, region: RegionRef) {
        for id in std::mem::take(&mut builder.function[region].ops) {
            let (function, op) = (&*builder.function, &builder.function[id]);
            let positions = 0..if op.id == gpu::BRANCH { op.results.len() } else { 0 };
            let places = positions.flat_map(|position| [(position, 0), (position, 1)]);
            let sites = Vec::from_iter(places.filter_map(|(position, side)| self.site(function, op, side, position)));
            if sites.is_empty() {
                op.regions.clone().into_iter().for_each(|nested| self.region(builder, nested));
            }
            sites.iter().for_each(|site| self.replace(builder, region, id, site));
            builder.function[region].ops.push(id);
        }
    }

    fn site(&self, function: &Function, branch: &Op, long_side: usize, position: usize) -> Option<Site> {
        let (long, short) = (branch.regions[long_side], branch.regions[1 - long_side]);
        let address = self.definitions.get(function, function.yielded(long)[position])?.address;
        let routine = self.routines.iter().find(|routine| routine.code.contains(&address))?;
        // A branch within the routine, or one around its call, is not the one that chooses it.
        let calls_it = function[long].ops.iter().any(|&op| routine.code.contains(&function[op].address));
        let can_move =
            |&op: &OpRef| matches!(function[op].id, gpu::YIELD | gpu::ARGUMENT) || is_total(self.spec, &function[op]);
        if routine.code.contains(&branch.address) || !calls_it || !function[short].ops.iter().all(can_move) {
            return None;
        }
        let (mut value, mut casts) = (function.yielded(short)[position], Vec::new());
        while let Some(cast) = self.definitions.get(function, value).filter(|op| is_cast(op)) {
            casts.push(cast.clone());
            value = cast.operands[0];
        }
        let operands = self.last_residual(function, value)?;
        let types = operands.map(|operand| function[operand]);
        let fits = self.spec.registry[routine.op].check(&types, 0).is_ok_and(|ty| ty == function[value]);
        let site = Site { routine: routine.op, long_side, position, casts, operands };
        (fits && self.tests_only(function, branch.operands[0], operands)).then_some(site)
    }

    /// The factor and the addend, if `result` is `residual * _ + estimate`.
    fn last_residual(&self, function: &Function, result: Value) -> Option<[Value; 2]> {
        let source = |value| self.source(function, value, false);
        let step = self.definitions.by(function, source(result), gpu::FMA)?;
        let estimate = source(step.operands[2]);
        step.operands[..2].iter().find_map(|&factor| {
            let residual = self.definitions.by(function, self.source(function, factor, true), gpu::FMA)?;
            let at = (0..2).find(|&at| source(residual.operands[at]) == estimate)?;
            Some([residual.operands[1 - at], residual.operands[2]])
        })
    }

    /// What a float is a copy of, apart from NaNs, denormals, and perhaps its sign.
    fn source(&self, function: &Function, mut value: Value, any_sign: bool) -> Value {
        let by = |value, id| self.definitions.by(function, value, id);
        let is_zero = |value| self.definitions.constant(function, value).is_some_and(|bits| bits as u32 == 1 << 31);
        while let Some(op) = self.definitions.get(function, value) {
            value = match (op.id, &op.operands[..]) {
                (gpu::BITCAST | gpu::WITH_NAN | gpu::FLUSH, &[inner, ..]) => inner,
                (gpu::FNEG, &[inner]) if any_sign => inner,
                (gpu::FADD, &[inner, zero]) if any_sign && is_zero(zero) => inner,
                (gpu::JOIN, &[low, high]) => match by(low, gpu::TRUNC).zip(by(high, gpu::HIGH)) {
                    Some((low, high)) if low.operands == high.operands => low.operands[0],
                    _ => break,
                },
                _ => break,
            };
        }
        value
    }

    /// Whether `condition` follows from the operands and the kernel's arguments. A register may still hold the short
    /// result of an earlier division, and this tells the two apart.
    fn tests_only(&self, function: &Function, condition: Value, operands: [Value; 2]) -> bool {
        let (mut known, mut pending) = (FxHashSet::default(), operands.to_vec());
        while let Some(value) = pending.pop() {
            let is_modifier = |op: &&Op| matches!(op.id, gpu::BITCAST | gpu::JOIN | gpu::FNEG | gpu::FABS | gpu::FLUSH);
            pending
                .extend(self.definitions.get(function, value).filter(is_modifier).iter().flat_map(|op| &op.operands));
            known.insert(value);
        }
        pending.push(condition);
        while let Some(value) = pending.pop() {
            match self.definitions.get(function, value) {
                _ if !known.insert(value) => {}
                Some(op) if matches!(op.id, gpu::ARGUMENT | gpu::CONSTANT_DATA) => {}
                Some(op) if is_total(self.spec, op) && known.len() < MOST_TESTED => pending.extend(&op.operands),
                _ => return false,
            }
        }
        true
    }

    /// The branch is about to be appended to `outer`.
    fn replace(&mut self, builder: &mut Builder, outer: RegionRef, branch: OpRef, site: &Site) {
        let function = &mut *builder.function;
        let [long, short] = [site.long_side, 1 - site.long_side].map(|side| function[branch].regions[side]);
        let ends = [long, short].map(|side| function[side].ops.pop().expect("a nested region ends with a yield"));
        // The operands may be among these.
        let moved = std::mem::take(&mut function[short].ops);
        function[outer].ops.extend(moved);

        (builder.region, builder.address) = (if self.replaces_both { outer } else { long }, function[branch].address);
        let result = builder.apply(site.routine, &site.operands);
        let word = site.casts.iter().rfold(result, |value, cast| {
            builder.value(cast.id, builder.function[cast.results[0]], cast.attributes, &[value])
        });
        for (side, end) in [long, short].into_iter().zip(ends) {
            builder.function[side].ops.push(end);
            if side == long || self.replaces_both {
                builder.function[end].operands[site.position] = word;
            }
        }
        self.has_found = true;
    }
}

fn is_cast(op: &Op) -> bool {
    matches!(op.id, gpu::BITCAST | gpu::TRUNC | gpu::HIGH)
}
