//! Finds whether one of a form's rules matches an op, and notes what that shows about the form.

use crate::forms::{self, Candidate};
use crate::insert::Subject;
use crate::matcher::{Bindings, Matcher};
use crate::recipes::USES_BEFORE_RECIPE;
use crate::rewriter::Rewriter;
use relane_lang::{EvalError, Rule, Terms};

impl Rewriter<'_> {
    /// A candidate that has a recipe needs no bindings, and gets none.
    #[inline(always)]
    pub fn matches(&mut self, candidate: usize, subject: &Subject, bindings: &mut Bindings) -> Result<bool, EvalError> {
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
            if found.is_found && known.matches == USES_BEFORE_RECIPE && subject.class.is_some() {
                let recipe = self.recipe_for_form(rule, subject, bindings);
                self.forms.keep_recipe(candidate, recipe);
            }
        }
        Ok(found.is_found)
    }

    /// A rule that fuses an operand of a commutative op into it may fit either one, and save more on the second.
    pub fn mirrored(&self, rule: &Rule, subject: &Subject) -> Result<Option<Bindings>, EvalError> {
        let mut operands: Terms = subject.operands.into();
        operands.swap(0, 1);
        self.matcher().find(rule, subject.attributes, &operands).map_err(|error| error.through(rule.span))
    }

    pub fn matcher(&self) -> Matcher<'_> {
        let Self { spec, settings, graph, .. } = self;
        Matcher { spec, settings, graph, scope: self.skeleton.scope() }
    }
}
