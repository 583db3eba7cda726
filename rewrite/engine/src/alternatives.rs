//! Builds the ways to compute one op, and chooses among them.

use crate::graph::Ids;
use crate::insert::Subject;
use crate::journal::Journal;
use crate::limits::{MAX_DEPTH, MAX_GROWTH};
use crate::matcher::Bindings;
use crate::rewriter::Rewriter;
use crate::skeleton::{ItemKind, Placed, Skeleton};
use crate::usage::{Step, Way, signature};
use egg::Id;
use relane_ir::{Term, Traits, Type};
use relane_lang::{EvalError, Pattern, Relaxations, RuleKind};
use smallvec::SmallVec;
use std::ops::Range;

/// One way to compute it.
pub(crate) struct Alternative {
    pub result: Option<Id>,
    /// What building it added to the current block.
    items: Range<usize>,
    pub relaxes: Relaxations,
    /// Its place among the attempts, if those are recorded.
    record: Option<usize>,
}

pub(crate) type Alternatives = SmallVec<[Alternative; 2]>;

/// What the alternatives are that were found.
pub(crate) enum Choice {
    /// The result of a `simplify` rule, which need not be legal.
    Simplified,
    /// Those that are legal, the cheapest first.
    Legal,
    None(EvalError),
}

impl Rewriter<'_> {
    pub fn choose(&mut self, subject: &Subject, found: &mut Alternatives) -> Result<Choice, EvalError> {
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

    #[inline(always)]
    pub fn charge_innermost(&mut self) {
        if self.journal.is_some() {
            self.charge(self.innermost());
        }
    }

    #[inline]
    fn charge(&mut self, way: Option<Way>) {
        self.journal.iter_mut().for_each(|journal| journal.charge(way));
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
            let followed = recipe.map(|recipe| rewriter.evaluator().follow(&recipe, subject.operands, &[]));
            let followed = followed.and_then(Result::transpose);
            followed.unwrap_or_else(|| rewriter.expand(subject, way, rule.map_or(&[], |(_, bindings)| bindings)))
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
