//! Inserts one op: finds its class, or makes one of the alternatives that were chosen among.

use crate::alternatives::{Alternative, Alternatives, Choice};
use crate::facts;
use crate::forms::{Form, Ways};
use crate::graph::{Ids, Scope};
use crate::rewriter::Rewriter;
use crate::skeleton::ItemKind;
use egg::Id;
use relane_ir::{OpId, Term, Traits, Type};
use relane_lang::{EvalError, OpSet, Relaxations, Terms};
use relane_specs::gpu;

/// An op that is being inserted.
pub(crate) struct Subject<'t> {
    pub op: OpId,
    pub ty: Type,
    pub attributes: u64,
    pub operands: &'t [Term],
    pub predicate: Option<&'t Term>,
    /// Its own class, if it is pure.
    pub class: Option<Id>,
    pub form: Form,
    /// The ops of its operands' classes.
    pub present: OpSet,
}

impl Rewriter<'_> {
    pub fn pure(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Result<Id, EvalError> {
        let (traits, scope) = (self.spec.registry[op].traits, self.skeleton.scope());
        let (mut ids, mut is_canonical) = (Ids::new(), true);
        for operand in operands {
            let id = self.graph.class_of(operand);
            is_canonical &=
                !matches!(*operand, Term::Value(_, given) if given as usize != id.into() || self.graph[id].is_constant);
            ids.push(id);
        }
        let rank = |id: Id| (self.graph[id].is_constant, id);
        if traits.has(Traits::COMMUTATIVE) && rank(ids[0]) > rank(ids[1]) {
            ids.swap(0, 1);
            is_canonical = false;
        }
        let mut restated = None;
        let operands = match is_canonical {
            true => operands,
            false => {
                let terms = restated.insert(Terms::new());
                ids.iter().for_each(|&id| terms.push(self.graph.term(id)));
                terms
            }
        };
        let lanes = if traits.has(Traits::CONVERGENT) { scope } else { Scope::ANY };
        let node = self.graph.new_node(op, ty, attributes, lanes, &ids);
        let (form, present) = (self.forms.of(op, attributes, operands), self.graph.ops_of(operands));
        let (ways, ops) = (self.forms.ways(form, present), self.spec.semantics(op).as_set | present.as_operand());
        if let Ways::One(candidate) = ways
            && let Some(result) = self.shortcut(node, ops, candidate, operands)?
        {
            return Ok(result);
        }
        let (id, is_new) = self.graph.add(node, ops, scope);
        if !is_new && let Some(known) = self.reuse(id) {
            if self.journal.is_some() {
                self.note_cycle(id);
            }
            return Ok(known);
        }

        let first_fresh = Id::from(self.graph.size());
        let facts = facts::derive(self.spec, self.settings, &self.graph, op, ty, attributes, operands)?;
        self.graph[id].facts = facts;
        if let Some(bits) = facts.as_constant() {
            let constant = self.graph.constant(ty, bits);
            return Ok(self.replace(id, constant));
        }
        // Most ops have no choice to make.
        if form.is_legal && self.attempts.is_none() && ways == Ways::None {
            self.graph[id].best = self.admit(id).map(|()| id).map_err(Some);
            return Ok(id);
        }
        let subject = Subject { op, ty, attributes, operands, predicate: None, class: Some(id), form, present };
        let mut found = Alternatives::new();
        Ok(match self.choose(&subject, &mut found)? {
            Choice::Simplified => self.adopt(id, &found[0]),
            Choice::Legal => self.unite(id, first_fresh, &found),
            Choice::None(why) => {
                self.graph[id].best = Err(Some(why));
                id
            }
        })
    }

    /// The class that an earlier insertion gave, if it can be used here.
    fn reuse(&mut self, id: Id) -> Option<Id> {
        let id = self.graph[id].replacement.unwrap_or(id);
        let class = &self.graph[id];
        if class.latest_leaf.is_some_and(|leaf| !self.skeleton.is_open(self.graph[leaf].home)) {
            return None;
        }
        if !self.skeleton.is_open(class.home) {
            self.place(id);
        }
        Some(id)
    }

    /// Lets a class be computed by its own op, if the operands can be.
    #[inline]
    pub fn admit(&mut self, id: Id) -> Result<(), EvalError> {
        self.graph.operands(self.graph.node(id)).iter().try_for_each(|&operand| self.check_legal(operand))?;
        self.graph[id].best = Ok(id);
        self.place(id);
        Ok(())
    }

    fn place(&mut self, id: Id) {
        self.graph[id].home = self.skeleton.scope();
        self.push(ItemKind::Value(id));
    }

    fn replace(&mut self, id: Id, replacement: Id) -> Id {
        self.graph[id].replacement = Some(replacement);
        replacement
    }

    fn adopt(&mut self, id: Id, alternative: &Alternative) -> Id {
        let result = alternative.result.expect("a pure op has a result");
        if self.graph.find(result) == self.graph.find(id) {
            return id;
        }
        self.graph[result].relaxed |= alternative.relaxes;
        self.replace(id, result)
    }

    /// Makes one class of the op and its exact alternatives, if the cheapest is among them.
    fn unite(&mut self, id: Id, first_fresh: Id, alternatives: &[Alternative]) -> Id {
        if matches!(alternatives, [only] if only.result == Some(id) && only.relaxes == Relaxations::NONE) {
            return id;
        }
        let latest_leaf = self.graph[id].latest_leaf;
        let member = |rewriter: &Self, alternative: &Alternative| {
            let result = alternative.result.filter(|_| alternative.relaxes == Relaxations::NONE)?;
            (result == id && rewriter.graph[id].relaxed == Relaxations::NONE
                || rewriter.may_join(result, first_fresh, latest_leaf))
            .then_some(result)
        };
        let Some(cheapest) = member(self, &alternatives[0]) else { return self.adopt(id, &alternatives[0]) };
        let members: Ids = alternatives[1..].iter().filter_map(|alternative| member(self, alternative)).collect();
        members.into_iter().chain([id]).fold(cheapest, |kept, other| self.graph.merge(kept, other))
    }

    /// Whether an op may be a member of the class that it became, which must be its own work and visible where it is.
    pub fn may_join(&self, result: Id, first_fresh: Id, latest_leaf: Option<Id>) -> bool {
        let class = &self.graph[result];
        result >= first_fresh
            && !class.is_constant
            && class.relaxed == Relaxations::NONE
            && class.latest_leaf == latest_leaf
    }

    pub fn effect(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Result<Term, EvalError> {
        let (operands, predicate) = self.spec.registry[op].split_predicate(operands);
        if predicate == Some(&Term::Bool(false)) && (ty.is_scalar() || ty.count() > 1) {
            let zero = Term::constant(ty.element(), 0);
            return if ty.is_scalar() {
                Ok(zero)
            } else {
                self.evaluator().build(gpu::PACK, ty, 0, &vec![zero; ty.count() as usize])
            };
        }
        let (form, present) = (self.forms.of(op, attributes, operands), self.graph.ops_of(operands));
        let subject = Subject { op, ty, attributes, operands, predicate, class: None, form, present };
        let mut found = Alternatives::new();
        if let Choice::None(why) = self.choose(&subject, &mut found)? {
            return Err(why);
        }
        let chosen = &found[0];
        self.relaxed_effects |= chosen.relaxes;
        Ok(chosen.result.map_or(Term::Unit, |result| self.graph.term(result)))
    }
}
