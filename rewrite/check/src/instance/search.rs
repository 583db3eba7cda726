//! Draws an instance of a pattern, from the top down, by each op's signature.

use super::numbers::{self, pick};
use super::{Host, Input, Instance, Node};
use fastrand::Rng;
use relane_ir::{
    AttributeKind, Bindings, Class, Constraint, Facts, OpId, ParamKind, ResultType, Scalar, Term, Type, softfloat,
};
use relane_lang::{Evaluator, NoValues, Pattern, Rule, Spec};

struct Draw<'a, 'r> {
    spec: &'a Spec,
    rule: &'a Rule,
    host: &'a Host,
    random: &'r mut Rng,
    inputs: Vec<Input>,
    bindings: Vec<Option<Node>>,
    /// The chances that a variable is a constant, and that anything is known of one that is not.
    constants: f32,
    facts: f32,
}

const ANYTHING: Constraint = Constraint::Class(Class::Any);

/// Gives nothing if the draw is ill-typed. The guard may not hold.
pub fn draw<'a>(spec: &'a Spec, rule: &'a Rule, host: &'a Host, random: &mut Rng) -> Option<Instance<'a>> {
    let (constants, facts) = (pick(random, &[0.0, 0.0, 0.2, 0.5]), pick(random, &[0.0, 0.0, 0.0, 0.5, 1.0]));
    let bindings = vec![None; rule.bindings.into()];
    let mut draw = Draw { spec, rule, host, random, inputs: Vec::new(), bindings, constants, facts };
    let left = draw.op(rule.root, &rule.patterns, ANYTHING)?;
    let (ty, bindings) = (draw.type_of(&left)?, draw.bindings.into_iter().collect::<Option<_>>()?);
    Some(Instance { spec, rule, host, inputs: draw.inputs, ty, left, bindings })
}

fn admits(constraint: Constraint, ty: Type) -> bool {
    match constraint {
        Constraint::Exact(exact) => exact == ty,
        Constraint::Class(class) => class.admits(ty),
        Constraint::Variable(_) => true,
    }
}

/// The one that admits fewer types. The other must still be checked.
fn stricter(a: Constraint, b: Option<Constraint>) -> Constraint {
    match (a, b) {
        (Constraint::Exact(_), _) | (_, None | Some(ANYTHING | Constraint::Variable(_))) => a,
        (_, Some(b)) => b,
    }
}

impl Draw<'_, '_> {
    fn op(&mut self, op: OpId, patterns: &[Pattern], wanted: Constraint) -> Option<Node> {
        let def = &self.spec.registry[op];
        let mut variables: Bindings = def.variables.iter().map(|_| None).collect();
        if let (ResultType::Variable(index), Constraint::Exact(ty)) = (def.result, wanted) {
            variables[index as usize] = Some(ty);
        }
        let form = self.form(op)?;
        let (mut operands, mut attributes) = (vec![Vec::new(); def.params.len()], 0);
        // A literal takes its type from the other operands, so it is drawn after them.
        let mut params = Vec::from_iter(def.params.iter().enumerate());
        params.sort_by_key(|&(index, _)| matches!(patterns.get(index), Some(Pattern::Literal(_))));
        for (index, param) in params {
            let (pattern, sample) = (patterns.get(index), form.get(index).and_then(Option::as_ref));
            let (constraint, items) = match (&param.kind, pattern) {
                (&ParamKind::Attribute { kind, shift, ref default }, _) => {
                    let wanted = if def.result == ResultType::Attribute(shift) { wanted } else { ANYTHING };
                    let value = match pattern {
                        Some(pattern) => self.attribute(pattern, kind, sample, wanted)?,
                        None => default.clone()?,
                    };
                    attributes |= self.spec.registry.attribute_field(kind, &value)? << shift;
                    continue;
                }
                (&ParamKind::Operand(constraint), Some(pattern)) => (constraint, vec![pattern]),
                (&ParamKind::Operands(constraint), Some(Pattern::List(items))) => (constraint, items.iter().collect()),
                (&ParamKind::Operands(constraint), _) => (constraint, vec![&Pattern::Any; self.random.usize(2..6)]),
                _ => return None,
            };
            let mut drawn = Vec::new();
            for item in items {
                let own = match (constraint, sample) {
                    (_, Some(&Term::Type(ty))) => Constraint::Exact(ty),
                    (Constraint::Variable(index), _) => variables[index as usize]
                        .map_or(Constraint::Class(def.variables[index as usize]), Constraint::Exact),
                    (fixed, _) => fixed,
                };
                let operand = self.operand(item, own)?;
                let ty = self.type_of(&operand).filter(|&ty| admits(own, ty))?;
                def.bind(param, constraint, ty, &mut variables).ok()?;
                drawn.push(operand);
            }
            if let (ParamKind::Operands(_), Some(&Pattern::Bind { slot, .. })) = (&param.kind, pattern) {
                let earlier = self.bindings[slot as usize].replace(Node::List(drawn.clone()));
                earlier.is_none().then_some(())?;
            }
            operands[index] = drawn;
        }
        let operands = operands.concat();
        let types: Vec<_> = operands.iter().map(|operand| self.type_of(operand)).collect::<Option<_>>()?;
        Some(Node::Op { op, ty: def.check(&types, attributes).ok()?, attributes, operands })
    }

    /// One of an op's `samples`, with one choice for each parameter that it fixes.
    fn form(&mut self, op: OpId) -> Option<Vec<Option<Term>>> {
        let Some(samples) = &self.spec.semantics(op).samples else { return Some(Vec::new()) };
        let forms = Evaluator::new(self.spec, &self.host.settings, &mut NoValues).run(samples, &[]).ok()?;
        let Term::List(form) = self.one_of(&forms)? else { return None };
        Some(form.iter().map(|item| self.one_of(item)).collect())
    }

    fn one_of(&mut self, choices: &Term) -> Option<Term> {
        match choices {
            Term::Unit => None,
            Term::List(items) => self.random.choice(items.iter()).cloned(),
            only => Some(only.clone()),
        }
    }

    fn attribute(
        &mut self,
        pattern: &Pattern,
        kind: AttributeKind,
        sample: Option<&Term>,
        wanted: Constraint,
    ) -> Option<Term> {
        let registry = &self.spec.registry;
        let (slot, constraint) = match *pattern {
            Pattern::Any => (None, None),
            Pattern::Bind { slot, constraint, .. } => (Some(slot as usize), constraint),
            Pattern::Literal(ref value) => return sample.is_none_or(|sample| sample == value).then(|| value.clone()),
            Pattern::Op(..) | Pattern::List(_) => return None,
        };
        if let Some(bound) = slot.and_then(|slot| self.bindings[slot].as_ref()) {
            let Node::Static(value) = bound else { return None };
            return sample.is_none_or(|sample| sample == value).then(|| value.clone());
        }
        let field = match (sample, kind) {
            (Some(sample), _) => registry.attribute_field(kind, sample)?,
            (_, AttributeKind::Bool) => self.random.u64(..2),
            (_, AttributeKind::Enum(owner)) => self.random.u64(..registry.enums[owner as usize].members.len() as u64),
            (_, AttributeKind::Type) => self.some_type(stricter(wanted, constraint))?.to_bits(),
            (_, AttributeKind::Int { width }) => {
                let choices = [self.random.u64(..4), 1 << self.random.u8(..8), self.random.u64(..)];
                pick(self.random, &choices) >> if width < 32 { 0 } else { 32 * self.random.u8(..2) } & kind.field(!0, 0)
            }
        };
        let value = registry.attribute(kind, field);
        if constraint.is_some_and(|constraint| !matches!(value, Term::Type(ty) if admits(constraint, ty))) {
            return None;
        }
        slot.into_iter().for_each(|slot| self.bindings[slot] = Some(Node::Static(value.clone())));
        Some(value)
    }

    fn operand(&mut self, pattern: &Pattern, wanted: Constraint) -> Option<Node> {
        match *pattern {
            Pattern::Any => self.input("_", wanted, false),
            Pattern::Bind { slot, constraint, constant } => {
                let node = match self.bindings[slot as usize].clone() {
                    Some(bound) => bound,
                    None => self.input(&self.rule.variables[slot as usize], stricter(wanted, constraint), constant)?,
                };
                let Node::Input(index) = node else { return None };
                let input = &self.inputs[index];
                let fits = constraint.is_none_or(|constraint| admits(constraint, input.ty));
                self.bindings[slot as usize] = Some(node.clone());
                (fits && (!constant || input.constant.is_some())).then_some(node)
            }
            Pattern::Literal(Term::Bool(value)) => Some(Node::Static(value.into())),
            Pattern::Literal(ref literal) => {
                let ty = self.some_type(wanted)?;
                let bits = match *literal {
                    Term::Float(value) if ty.is_float() => softfloat::from_f64(ty, value),
                    Term::Int(value) if ty.is_float() => softfloat::from_f64(ty, value as f64),
                    Term::Int(value)
                        if ty.is_int() && (value as u64 <= ty.mask() || ty.signed(value as u64) == value) =>
                    {
                        value as u64
                    }
                    _ => return None,
                };
                Some(Node::Static(Term::constant(ty, bits)))
            }
            Pattern::Op(op, ref patterns) => self.op(op, patterns, wanted),
            Pattern::List(_) => None,
        }
    }

    fn input(&mut self, name: &str, wanted: Constraint, is_constant: bool) -> Option<Node> {
        let (ty, wave) = (self.some_type(wanted)?, self.host.kernel.wave_size);
        if is_constant && !ty.is_scalar() {
            return None;
        }
        let earlier: Vec<_> = self.inputs.iter().filter_map(|input| input.constant).collect();
        let is_constant = is_constant || ty.is_scalar() && self.random.f32() < self.constants;
        let constant = is_constant.then(|| numbers::constant(self.random, ty, wave, &earlier));
        let facts = match constant {
            Some(bits) => Facts::constant(ty, bits),
            None if ty.is_int() && self.random.f32() < self.facts => numbers::facts(self.random, ty, wave, &earlier),
            None => Facts::unknown(ty),
        };
        self.inputs.push(Input { name: name.to_owned(), ty, facts, constant });
        Some(Node::Input(self.inputs.len() - 1))
    }

    /// A matrix comes only from `samples`, and no pointer can be made up.
    fn some_type(&mut self, wanted: Constraint) -> Option<Type> {
        use Scalar::*;
        if let Constraint::Exact(ty) = wanted {
            return Some(ty);
        }
        let candidate = |_| {
            let scalar = pick(self.random, &[Bool, U8, U16, U32, U32, U32, U64, U64, F16, BF16, F32, F32, F64]);
            Type::vector(scalar, if self.random.u8(..4) == 0 { self.random.u8(2..5) } else { 1 })
        };
        (0..24).map(candidate).find(|&ty| admits(wanted, ty))
    }

    fn type_of(&self, node: &Node) -> Option<Type> {
        match node {
            Node::Static(term) => term.ty(),
            Node::Input(index) => Some(self.inputs[*index].ty),
            Node::Op { ty, .. } => Some(*ty),
            Node::List(_) => None,
        }
    }
}
