//! What a rule claims in one instance, as a formula that is true where the claim fails.

use super::bits::Bits;
use super::formula::Node;
use super::latitude::Latitude;
use super::left::{Instantiation, Left, NoInstance, require_scalars};
use super::symbolic::{Evaluated, Symbolic};
use relane_ir::{Term, Type, softfloat};
use relane_lang::{EvalError, Rule};

pub enum Instance {
    IllTyped,
    /// The left side is not arithmetic on scalars.
    Unsupported(EvalError),
    /// The guard is false, or the left side is never defined.
    Idle,
    /// The guard or a side has no formula, which matters unless the choices that led here cannot all hold.
    Stuck(EvalError),
    Claim(Claim),
}

pub struct Claim {
    pub fails: Node,
    /// Whether the rule is certainly wrong where `fails` holds.
    pub is_complete: bool,
    ty: Type,
    left: Bits,
    right: Bits,
    forbidden: Node,
}

/// Also gives whether the left side involves floats. Afterwards `sink.assumed` holds where the rule applies.
pub fn instance(sink: &mut Symbolic, rule: &Rule) -> (Instance, bool) {
    let mut instantiation = Instantiation { sink, rule, bindings: vec![Term::Unit; rule.bindings as usize] };
    let left = instantiation.op(rule.root, &rule.patterns).and_then(|left| require_scalars(&left).map(|()| left));
    let bindings = instantiation.bindings;
    let left = match left {
        Ok(left) => left,
        Err(NoInstance::IllTyped) => return (Instance::IllTyped, false),
        Err(NoInstance::Unsupported(error)) => return (Instance::Unsupported(error), false),
    };
    let (result, has_floats) = (left.emit(sink, &[]), sink.has_floats);
    let instance = match result {
        Err(error) if !sink.is_arithmetic => Instance::Unsupported(error),
        _ => result.and_then(|result| claim(sink, rule, &left, &result, &bindings)).unwrap_or_else(Instance::Stuck),
    };
    (instance, has_floats)
}

fn claim(sink: &mut Symbolic, rule: &Rule, pattern: &Left, result: &Term, bindings: &[Term]) -> Evaluated<Instance> {
    let (ty, left) = (pattern.ty(), sink.parts(result)[0]);
    let latitude = Latitude::of(sink, rule);
    let defined = sink.formula.not(left.undefined);
    let (is_defined, is_allowed) = (sink.formula.is_nonzero(defined), sink.formula.not(sink.forbidden));
    sink.assume(is_defined);
    sink.assume(is_allowed);
    if sink.formula.bits(sink.assumed) == Some(0)
        || !rule.guard.as_ref().map_or(Ok(true), |guard| sink.evaluator().holds(guard, bindings))?
    {
        return Ok(Instance::Idle);
    }
    sink.forbidden = sink.formula.truth(false);
    let right = sink.evaluator().rewrite(&rule.result, bindings, ty)?;
    let (right, forbidden) = (sink.parts(&right)[0], sink.forbidden);

    let agrees = latitude.allows(sink, pattern, left, right)?;
    let formula = &mut sink.formula;
    let lost = formula.and(defined, right.undefined);
    let faults = [formula.not(agrees), formula.is_nonzero(lost), forbidden];
    let fault = faults.into_iter().fold(formula.truth(false), |any, one| formula.or(any, one));
    let (fails, is_complete) = (formula.and(sink.assumed, fault), latitude.is_complete(formula, left.value));
    Ok(Instance::Claim(Claim { fails, is_complete, ty, left, right, forbidden }))
}

impl Claim {
    /// A counterexample, from the bits of every node.
    pub fn describe(&self, sink: &mut Symbolic, rule: &Rule, values: &[u64]) -> String {
        let mut lines = Vec::new();
        for (name, term) in std::mem::take(&mut sink.shown) {
            let text = match term {
                Term::Value(ty, _) => bits_text(ty, values[sink.parts(&term)[0].value.0]),
                Term::Type(ty) => ty.to_string(),
                Term::Symbol(symbol) => format!(".{}", sink.spec.registry.symbol_name(symbol)),
                Term::Int(number) => number.to_string(),
                Term::Bool(holds) => holds.to_string(),
                _ => "its default".to_owned(),
            };
            lines.push(format!("{name} = {text}"));
        }
        let [left, right] = [self.left, self.right].map(|side| bits_text(self.ty, values[side.value.0]));
        lines.push(format!("the left side gives {left}"));
        lines.push(if values[self.forbidden.0] != 0 {
            "the right side does what its target forbids".to_owned()
        } else if values[self.right.undefined.0] & !values[self.left.undefined.0] != 0 {
            "the right side is undefined".to_owned()
        } else if values[self.right.free.0] != 0 {
            "the right side gives any NaN".to_owned()
        } else {
            format!("the right side gives {right}")
        });
        let title = EvalError::new(format!("`{}` is refuted", rule.name)).through(rule.span.to(rule.result.span()));
        format!("{}\n    {}", title.render(sink.spec), lines.join("\n    "))
    }
}

fn bits_text(ty: Type, bits: u64) -> String {
    let digits = ty.width() as usize / 4;
    match ty {
        Type::BOOL => (bits != 0).to_string(),
        _ if ty.is_float() => format!("{ty} 0x{bits:0digits$x} ({:e})", softfloat::to_f64(ty, bits)),
        _ => format!("{ty} 0x{bits:0digits$x}"),
    }
}
