//! Inserts one op: tries its rules, and chooses among the ways to compute it.

use crate::facts;
use crate::forms::{self, Candidate, Form};
use crate::graph::{Ids, Scope};
use crate::journal::Journal;
use crate::limits::{MAX_DEPTH, MAX_GROWTH};
use crate::matcher::{Bindings, Matcher};
use crate::rewriter::Rewriter;
use crate::skeleton::{ItemKind, Placed, Skeleton};
use crate::usage::{Step, Way, signature};
use egg::Id;
use relane_ir::{OpId, Term, Traits, Type};
use relane_lang::{EvalError, OpSet, Pattern, Recipe, Relaxations, Rule, RuleKind, Terms};
use relane_specs::gpu;
use smallvec::SmallVec;
use std::ops::Range;

/// Recording one takes as long as following the rule.
const MATCHES_BEFORE_RECIPE: u8 = 2;

/// An op that is being inserted.
pub(crate) struct Subject<'t> {
    pub op: OpId,
    ty: Type,
    pub attributes: u64,
    pub operands: &'t [Term],
    predicate: Option<&'t Term>,
    /// Its own class, if it is pure.
    class: Option<Id>,
    form: Form,
    /// The ops of its operands' classes.
    present: OpSet,
}

/// One way to compute it.
struct Alternative {
    result: Option<Id>,
    /// What building it added to the current block.
    items: Range<usize>,
    relaxes: Relaxations,
    /// Its place among the attempts, if those are recorded.
    record: Option<usize>,
}

type Alternatives = SmallVec<[Alternative; 2]>;

/// What the alternatives are that were found.
enum Choice {
    /// The result of a `simplify` rule, which need not be legal.
    Simplified,
    /// Those that are legal, the cheapest first.
    Legal,
    None(EvalError),
}

impl<'a> Rewriter<'a> {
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
        let (id, is_new) = self.graph.add(node, scope);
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
        let (form, present) = (self.forms.of(op, attributes, operands), self.graph.ops_of(operands));
        // Most ops have no choice to make.
        if form.is_legal && self.attempts.is_none() && !self.forms.has_hope(form, present) {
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
    fn admit(&mut self, id: Id) -> Result<(), EvalError> {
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
            let class = &rewriter.graph[result];
            let fresh =
                (result == id || result >= first_fresh) && !class.is_constant && class.relaxed == Relaxations::NONE;
            (fresh && class.latest_leaf == latest_leaf).then_some(result)
        };
        let Some(cheapest) = member(self, &alternatives[0]) else { return self.adopt(id, &alternatives[0]) };
        let members: Ids = alternatives[1..].iter().filter_map(|alternative| member(self, alternative)).collect();
        members.into_iter().chain([id]).fold(cheapest, |kept, other| self.graph.merge(kept, other))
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

    fn choose(&mut self, subject: &Subject, found: &mut Alternatives) -> Result<Choice, EvalError> {
        self.depth += 1;
        self.journal.iter_mut().for_each(Journal::begin_choice);
        let choice = self.try_rules(subject, found);
        self.end_choice(subject);
        self.depth -= 1;
        if let Some(attempts) = &mut self.attempts
            && let Some(&Alternative { result, record: Some(record), .. }) = found.first().filter(|_| choice.is_ok())
        {
            attempts.choose(record, result, &self.graph);
        }
        choice
    }

    fn try_rules(&mut self, subject: &Subject, found: &mut Alternatives) -> Result<Choice, EvalError> {
        let (spec, mut form) = (self.spec, subject.form);
        let (is_legal, within_depth) = (form.is_legal, self.depth < MAX_DEPTH);
        if !within_depth {
            self.meet_depth();
            form = form.without_rules();
        }
        let mut bindings = Bindings::new();
        for candidate in form.simplifying() {
            if self.matches(candidate, subject, &mut bindings)? {
                let simpler = self.attempt(subject, Some((candidate, &bindings)))?;
                // Rules that undo each other lead back to the op itself.
                if simpler.result.is_none() || simpler.result != subject.class {
                    self.note_cost(&simpler);
                    found.push(simpler);
                    return Ok(Choice::Simplified);
                }
                self.journal.iter_mut().for_each(|journal| journal.fail("it leads back to the op itself"));
            }
        }

        let mut why_not = None;
        if is_legal {
            let itself = self.keep(subject);
            self.consider(itself, found, &mut why_not)?;
        }
        for candidate in form.others() {
            let rule = &spec.rules[self.forms.candidates[candidate].rule as usize];
            if rule.kind == RuleKind::Fallback && !found.is_empty() {
                break;
            }
            if self.matches(candidate, subject, &mut bindings)? {
                let alternative = self.attempt(subject, Some((candidate, &bindings)));
                self.consider(alternative, found, &mut why_not)?;
                if rule.patterns.iter().any(|pattern| matches!(pattern, Pattern::Op(..)))
                    && spec.registry[subject.op].traits.has(Traits::COMMUTATIVE)
                    && let Some(other) = self.mirrored(rule, subject)?.filter(|other| *other != bindings)
                {
                    let alternative = self.attempt(subject, Some((candidate, &other)));
                    self.consider(alternative, found, &mut why_not)?;
                }
            }
        }
        if found.is_empty() && !is_legal && within_depth && spec.semantics(subject.op).means.is_some() {
            let definition = self.attempt(subject, None);
            self.consider(definition, found, &mut why_not)?;
        }
        if found.is_empty() {
            return Ok(Choice::None(why_not.unwrap_or_else(|| self.no_rule(subject))));
        }
        self.put_cheapest_first(found);
        Ok(Choice::Legal)
    }

    /// A candidate that has a recipe needs no bindings, and gets none.
    #[inline(always)]
    fn matches(&mut self, candidate: usize, subject: &Subject, bindings: &mut Bindings) -> Result<bool, EvalError> {
        let known @ Candidate { rule, .. } = self.forms.candidates[candidate];
        self.charge_innermost();
        let found = known.may_match(subject.present)
            && (self.forms.recipe(candidate).is_some() || self.search(candidate, subject, bindings)?);
        self.journal.iter_mut().for_each(|journal| journal.count_search(rule, found));
        Ok(found)
    }

    #[inline(never)]
    fn search(&mut self, candidate: usize, subject: &Subject, bindings: &mut Bindings) -> Result<bool, EvalError> {
        let Candidate { rule, verdict, .. } = self.forms.candidates[candidate];
        let rule = &self.spec.rules[rule as usize];
        let guard = rule.guard.as_ref().filter(|_| verdict.is_none());
        let found = self.matcher().search(rule, guard, subject.attributes, subject.operands, bindings);
        let found = found.map_err(|error| error.through(rule.span))?;
        if found.is_by_form && forms::is_outlined(subject.operands) {
            let known = &mut self.forms.candidates[candidate];
            (known.verdict, known.matches) = (Some(found.is_found), known.matches.saturating_add(1));
            if found.is_found && known.matches == MATCHES_BEFORE_RECIPE && subject.class.is_some() {
                let recipe = self.recipe(rule, subject, bindings);
                self.forms.keep_recipe(candidate, recipe);
            }
        }
        Ok(found.is_found)
    }

    /// For a rule that has bound nothing but the op's own operands and attributes.
    fn recipe(&self, rule: &Rule, subject: &Subject, bindings: &[Term]) -> Option<Recipe> {
        // A boolean that is bound may be either of those.
        if subject.operands.iter().any(|operand| matches!(operand, Term::Bool(_))) {
            return None;
        }
        let open = |bound: &Term| match subject.operands.iter().position(|operand| operand == bound) {
            Some(position) => Some(Term::Value(bound.ty()?, position as u32)),
            None => (!bound.is_compound()).then(|| bound.clone()),
        };
        let arguments = bindings.iter().map(open).collect::<Option<Terms>>()?;
        Recipe::of(self.spec, self.settings, &rule.result, &arguments, subject.operands.len(), subject.ty)
    }

    #[inline(always)]
    fn charge_innermost(&mut self) {
        if self.journal.is_some() {
            self.charge(self.innermost());
        }
    }

    #[inline]
    fn charge(&mut self, way: Option<Way>) {
        self.journal.iter_mut().for_each(|journal| journal.charge(way));
    }

    /// A rule that fuses an operand of a commutative op into it may fit either one, and save more on the second.
    fn mirrored(&self, rule: &Rule, subject: &Subject) -> Result<Option<Bindings>, EvalError> {
        let mut operands: Terms = subject.operands.into();
        operands.swap(0, 1);
        self.matcher().find(rule, subject.attributes, &operands).map_err(|error| error.through(rule.span))
    }

    pub fn matcher(&self) -> Matcher<'_> {
        let Self { spec, settings, graph, .. } = self;
        Matcher { spec, settings, graph, scope: self.skeleton.scope() }
    }

    /// The op itself as an alternative.
    fn keep(&mut self, subject: &Subject) -> Result<Alternative, EvalError> {
        let start = self.skeleton.current().items.len();
        let result = match subject.class {
            Some(id) => self.admit(id).map(|()| Some(id))?,
            None => {
                let mut operands = self.all_needed(subject.operands)?;
                operands.extend(subject.predicate.map(|predicate| self.needed(predicate)).transpose()?);
                let result = (subject.ty != Type::UNIT).then(|| self.graph.leaf(subject.ty, self.skeleton.scope()));
                let Subject { op, attributes, .. } = *subject;
                self.push(ItemKind::Op(Box::new(Placed {
                    op,
                    attributes,
                    operands,
                    results: result.into_iter().collect(),
                    regions: Vec::new(),
                })));
                result
            }
        };
        let ((), record) = self.recorded(subject, Way::Itself, |_| ());
        Ok(Alternative { result, items: start..start + 1, relaxes: Relaxations::NONE, record })
    }

    /// Builds a candidate's result, or the op's `means`. A failure leaves no effect behind.
    fn attempt(&mut self, subject: &Subject, candidate: Option<(usize, &Bindings)>) -> Result<Alternative, EvalError> {
        let (depth, start) = (self.skeleton.depth(), self.skeleton.current().items.len());
        let recipe = candidate.and_then(|(candidate, _)| self.forms.recipe(candidate).cloned());
        let rule = candidate.map(|(candidate, bindings)| (self.forms.candidates[candidate].rule, bindings));
        let (spec, way) = (self.spec, rule.map_or(Way::Means, |(index, _)| Way::Rule(index)));
        let rule = rule.map(|(index, bindings)| (&spec.rules[index as usize], bindings));
        self.growth += 1;
        if self.growth > MAX_GROWTH {
            return Err(self.overgrown());
        }
        self.charge_innermost();
        self.path.push((way, subject.class));
        let (result, record) = self.recorded(subject, way, |rewriter| {
            let mut evaluator = rewriter.evaluator();
            evaluator.under(subject.predicate);
            match rule {
                _ if let Some(recipe) = recipe => evaluator.follow(&recipe, subject.operands, &[]),
                Some((rule, bindings)) => evaluator.rewrite(&rule.result, bindings, subject.ty),
                None => evaluator.expand(subject.op, subject.ty, subject.attributes, subject.operands),
            }
        });
        self.path.pop();
        self.charge(Some(way));
        while self.skeleton.depth() > depth {
            self.skeleton.close(Ids::new());
        }
        let items = start..self.skeleton.current().items.len();
        let result = result.inspect_err(|_| self.withdraw(items.clone()))?;
        let result = (subject.ty != Type::UNIT).then(|| self.graph.class_of(&result));
        Ok(Alternative { result, items, relaxes: rule.map_or(Relaxations::NONE, |(rule, _)| rule.relaxes), record })
    }

    fn recorded<T>(&mut self, subject: &Subject, way: Way, build: impl FnOnce(&mut Self) -> T) -> (T, Option<usize>) {
        let record = self.attempts.as_mut().map(|attempts| {
            let types = subject.operands.iter().filter_map(Term::ty).chain([subject.ty]).collect();
            let step = Step { op: subject.op, attributes: subject.attributes, types, way, within: attempts.current() };
            self.journal.iter_mut().for_each(|journal| journal.begin_trial(step.clone(), self.address));
            attempts.begin(step)
        });
        let built = build(self);
        if let Some((attempts, record)) = self.attempts.as_mut().zip(record) {
            attempts.end(record);
        }
        (built, record)
    }

    /// Keeps a legal alternative. A refusal rules out only this one; any other error is a fault in a spec.
    fn consider(
        &mut self,
        attempt: Result<Alternative, EvalError>,
        found: &mut Alternatives,
        why_not: &mut Option<EvalError>,
    ) -> Result<(), EvalError> {
        let legal = attempt.and_then(|alternative| {
            let checked = alternative.result.map_or(Ok(()), |result| self.check_legal(result));
            checked.inspect_err(|_| self.withdraw(alternative.items.clone())).map(|()| alternative)
        });
        match legal {
            Ok(alternative) => found.push(alternative),
            Err(error) if error.is_refusal() => {
                self.journal.iter_mut().for_each(|journal| journal.fail(error.message()));
                why_not.get_or_insert(error);
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    #[inline]
    fn note_cost(&mut self, alternative: &Alternative) {
        if let Some((journal, record)) = self.journal.as_mut().zip(alternative.record) {
            let items = &self.skeleton.current().items[alternative.items.clone()];
            journal.run.trials[record].cost = Some(self.meter.measure(&self.graph, alternative.result, items));
        }
    }

    fn put_cheapest_first(&mut self, found: &mut [Alternative]) {
        found.iter().for_each(|alternative| self.note_cost(alternative));
        if found.len() == 1 {
            return;
        }
        let items = &self.skeleton.current().items;
        let cost = |alternative: &Alternative| {
            self.meter.measure(&self.graph, alternative.result, &items[alternative.items.clone()])
        };
        let cheapest = found.iter().map(cost).enumerate().min_by_key(|&(_, cost)| cost).map_or(0, |(index, _)| index);
        found.swap(0, cheapest);
        found[1..].iter().for_each(|alternative| self.withdraw(alternative.items.clone()));
    }

    /// Takes back the effects of an alternative. Its pure values stay, since they cost nothing unless used.
    fn withdraw(&mut self, items: Range<usize>) {
        for item in &mut self.skeleton.current().items[items] {
            if let ItemKind::Op(placed) = &item.kind {
                placed.results.iter().for_each(|&leaf| self.graph[leaf].home = Skeleton::NOWHERE);
                item.kind = ItemKind::Withdrawn;
            }
        }
    }

    fn no_rule(&self, subject: &Subject) -> EvalError {
        let types = subject.operands.iter().filter_map(Term::ty);
        EvalError::refusal(format!(
            "no rule lowers {} for this host",
            signature(self.spec, subject.op, subject.attributes, types)
        ))
    }
}
