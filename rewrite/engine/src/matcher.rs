//! Matches a rule's pattern against an op and the classes of its operands.

use crate::facts::Known;
use crate::graph::{Graph, Node, Scope};
use egg::Id;
use relane_ir::{Constraint, OpDef, OpId, ParamKind, Term, Traits, softfloat};
use relane_lang::{Body, EvalError, Evaluator, Pattern, Rule, Settings, Spec, Terms};
use smallvec::SmallVec;

pub(crate) type Bindings = SmallVec<[Term; 8]>;

pub(crate) struct Matcher<'a> {
    pub spec: &'a Spec,
    pub settings: &'a Settings,
    pub graph: &'a Graph,
    /// The region of the op, which is the only one whose convergent ops can match.
    pub scope: Scope,
}

pub(crate) struct Match {
    pub is_found: bool,
    /// Every op of the same form would fare alike.
    pub is_by_form: bool,
}

/// A search with backtracking, since a class has several members and a commutative op two orders.
struct Search<'a> {
    matcher: &'a Matcher<'a>,
    /// The sub-patterns that are still to be sought among the members of a class.
    goals: SmallVec<[(OpId, &'a [Pattern], Id); 4]>,
    bindings: &'a mut [Term],
    /// The slots that are bound, in order.
    trail: SmallVec<[u16; 8]>,
    guard: Option<&'a Body>,
    /// It has looked at more than the op's form: at a class, a constant's bits, or facts.
    looked_closer: bool,
    guard_failed: bool,
}

type Found = Result<bool, EvalError>;

impl Matcher<'_> {
    /// The first bindings under which the pattern matches and the guard holds.
    pub fn find(&self, rule: &Rule, attributes: u64, operands: &[Term]) -> Result<Option<Bindings>, EvalError> {
        let mut bindings = Bindings::new();
        let found = self.search(rule, rule.guard.as_ref(), attributes, operands, &mut bindings)?;
        Ok(found.is_found.then_some(bindings))
    }

    /// As `find`, but the guard may be left out where it is known to hold.
    #[inline]
    pub fn search(
        &self,
        rule: &Rule,
        guard: Option<&Body>,
        attributes: u64,
        operands: &[Term],
        bindings: &mut Bindings,
    ) -> Result<Match, EvalError> {
        bindings.clear();
        (0..rule.bindings).for_each(|_| bindings.push(Term::Unit));
        let (goals, trail) = Default::default();
        let mut search =
            Search { matcher: self, goals, bindings, trail, guard, looked_closer: false, guard_failed: false };
        let is_found = search.op(rule.root, &rule.patterns, attributes, operands)?;
        // Without its guard, it would settle for the order of operands that the guard turned down.
        Ok(Match { is_found, is_by_form: !(search.looked_closer || is_found && search.guard_failed) })
    }

    pub fn holds(&self, guard: &Body, bindings: &[Term]) -> Found {
        Evaluator::new(self.spec, self.settings, &mut Known::new(self.graph)).holds(guard, bindings)
    }
}

impl<'a> Search<'a> {
    /// Matches an op, and then solves every goal. On failure the goals and bindings are as they were.
    fn op(&mut self, op: OpId, patterns: &'a [Pattern], attributes: u64, operands: &[Term]) -> Found {
        let def = &self.matcher.spec.registry[op];
        let commutes = def.traits.has(Traits::COMMUTATIVE) && operands[0] != operands[1];
        let (goals, bound) = (self.goals.len(), self.trail.len());
        for swap in 0..=usize::from(commutes) {
            if self.parameters(def, patterns, attributes, operands, swap) && self.solve()? {
                return Ok(true);
            }
            self.goals.truncate(goals);
            self.trail[bound..].iter().for_each(|&slot| self.bindings[slot as usize] = Term::Unit);
            self.trail.truncate(bound);
        }
        Ok(false)
    }

    /// The first two operands change places if `swap` is 1.
    fn parameters(&mut self, def: &OpDef, patterns: &'a [Pattern], word: u64, operands: &[Term], swap: usize) -> bool {
        let registry = &self.matcher.spec.registry;
        let mut taken = 0;
        def.params.iter().enumerate().all(|(index, param)| match (&param.kind, patterns.get(index)) {
            (ParamKind::Attribute { kind, shift, default }, pattern) => {
                let value = registry.attribute(*kind, kind.field(word, *shift));
                pattern.map_or_else(|| default.as_ref() == Some(&value), |pattern| self.accept(pattern, &value))
            }
            (_, None) => false,
            (ParamKind::Operands(_), Some(Pattern::List(patterns))) => self.accept_all(patterns, operands),
            (ParamKind::Operands(_), Some(pattern)) => self.accept(pattern, &Term::list(operands.iter().cloned())),
            (ParamKind::Operand(_) | ParamKind::Field, Some(pattern)) => {
                let position = if taken < 2 { taken ^ swap } else { taken };
                taken += 1;
                self.accept(pattern, &operands[position])
            }
        })
    }

    /// Does all that takes no choice, and leaves the rest as goals.
    fn accept(&mut self, pattern: &'a Pattern, subject: &Term) -> bool {
        match (pattern, subject) {
            (Pattern::Any, _) => true,
            (Pattern::Bind { constant: true, .. }, Term::Value(..)) => false,
            (&Pattern::Bind { slot, constraint, .. }, _) => admits(constraint, subject) && self.bind(slot, subject),
            (Pattern::Op(op, patterns), &Term::Value(_, class)) => {
                let class = Id::from(class as usize);
                self.looked_closer = true;
                self.goals.push((*op, patterns, class));
                self.matcher.graph[class].ops.may_include(self.matcher.spec.semantics(*op).as_set)
            }
            (Pattern::List(patterns), Term::List(items)) => self.accept_all(patterns, items),
            (Pattern::Op(..) | Pattern::List(_), _) => false,
            (Pattern::Literal(literal), _) => {
                self.looked_closer |= subject.bits().is_some();
                denotes(literal, subject)
            }
        }
    }

    fn accept_all(&mut self, patterns: &'a [Pattern], items: &[Term]) -> bool {
        patterns.len() == items.len() && patterns.iter().zip(items).all(|(pattern, item)| self.accept(pattern, item))
    }

    fn bind(&mut self, slot: u16, subject: &Term) -> bool {
        let binding = &mut self.bindings[slot as usize];
        if !matches!(binding, Term::Unit) {
            return binding == subject;
        }
        *binding = subject.clone();
        self.trail.push(slot);
        true
    }

    fn solve(&mut self) -> Found {
        let Some(goal @ (op, patterns, class)) = self.goals.pop() else { return self.guard() };
        let Matcher { graph, scope, .. } = *self.matcher;
        let visible = |node: &&Node| node.op == op && [Scope::ANY, scope].contains(&node.lanes);
        for node in graph.members(class).filter(visible) {
            let mut operands = Terms::new();
            graph.operands(node).iter().for_each(|&operand| operands.push(graph.term(operand)));
            if self.op(op, patterns, node.attributes, &operands)? {
                return Ok(true);
            }
        }
        self.goals.push(goal);
        Ok(false)
    }

    fn guard(&mut self) -> Found {
        let Matcher { spec, settings, graph, .. } = *self.matcher;
        let Some(guard) = self.guard else { return Ok(true) };
        let mut known = Known::new(graph);
        let holds = Evaluator::new(spec, settings, &mut known).holds(guard, self.bindings)?;
        let has_bits = |term: &Term| term.bits().is_some() || term.is_compound();
        let sees_bits = self.bindings.iter().enumerate().any(|(slot, term)| has_bits(term) && guard.reads(spec, slot));
        self.looked_closer |= known.was_asked.get() || sees_bits;
        self.guard_failed |= !holds;
        Ok(holds)
    }
}

fn admits(constraint: Option<Constraint>, subject: &Term) -> bool {
    let ty = || if let Term::Type(ty) = subject { Some(*ty) } else { subject.ty() };
    match constraint {
        Some(Constraint::Exact(wanted)) => ty() == Some(wanted),
        Some(Constraint::Class(class)) => ty().is_some_and(|ty| class.admits(ty)),
        Some(Constraint::Variable(_)) | None => true,
    }
}

fn denotes(literal: &Term, subject: &Term) -> bool {
    match (literal, subject) {
        (&Term::Float(value), &Term::Const(ty, bits)) => ty.is_float() && softfloat::from_f64(ty, value) == bits,
        (&Term::Int(value), &Term::Const(ty, bits)) if ty.is_float() => softfloat::from_f64(ty, value as f64) == bits,
        (&Term::Int(value), &Term::Const(ty, bits)) => value == bits as i64 || value == ty.signed(bits),
        _ => literal == subject,
    }
}
