//! Builds a rule's result or an op's `means`, from a recipe if the same has been built for other values.

use crate::insert::Subject;
use crate::rewriter::Rewriter;
use crate::usage::Way;
use relane_ir::{OpId, Term, Type};
use relane_lang::{EvalError, Evaluator, Recipe, Recorder, Rule, Terms, position_or_push};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::rc::Rc;

/// Recording one takes as long as evaluating.
pub(crate) const USES_BEFORE_RECIPE: u8 = 2;

/// How often each expansion has been met, and its recipe.
pub(crate) type Expansions = FxHashMap<Expansion, (u8, Option<Rc<Recipe>>)>;

/// With each argument's type, and its bits or else its position among the distinct values.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Expansion {
    way: Way,
    op: OpId,
    attributes: u64,
    arguments: SmallVec<[(Type, Result<u64, u32>); 10]>,
}

impl Rewriter<'_> {
    /// For a rule that has matched by the op's form alone, and so has bound only the op's operands and attributes.
    pub fn recipe_for_form(&self, rule: &Rule, subject: &Subject, bindings: &[Term]) -> Option<Recipe> {
        // A boolean that is bound may be either of those.
        if subject.operands.iter().any(|operand| matches!(operand, Term::Bool(_))) {
            return None;
        }
        let open = |bound: &Term| match subject.operands.iter().position(|operand| operand == bound) {
            Some(position) => Some(Term::Value(bound.ty()?, position as u32)),
            None => (!bound.is_compound()).then(|| bound.clone()),
        };
        let arguments = bindings.iter().map(open).collect::<Option<Terms>>()?;
        let mut recorder = Recorder::new(self.spec, subject.operands.len());
        let result =
            Evaluator::new(self.spec, self.settings, &mut recorder).rewrite(&rule.result, &arguments, subject.ty);
        recorder.finish(result).filter(Recipe::suits_constants)
    }

    /// `bindings` are those of the rule, if the way is one.
    pub fn expand(&mut self, subject: &Subject, way: Way, bindings: &[Term]) -> Result<Term, EvalError> {
        let (spec, &Subject { op, ty, attributes, predicate, .. }) = (self.spec, subject);
        let given = if way == Way::Means { subject.operands } else { bindings };
        let rule = way.rule().map(|index| &spec.rules[index as usize]);
        // A pure op's rules are mostly short, and their constants seldom the same.
        if rule.is_none() || subject.class.is_none() {
            let mut inputs = Terms::new();
            if let Some(recipe) = self.recipe(subject, way, given, &mut inputs)
                && let Some(result) = self.evaluator().follow(&recipe, &inputs, &[])?
            {
                return Ok(result);
            }
        }
        evaluate(self.evaluator().under(predicate), rule, (op, ty, attributes), given)
    }

    /// Also gives the values that are its inputs.
    fn recipe(&mut self, subject: &Subject, way: Way, given: &[Term], inputs: &mut Terms) -> Option<Rc<Recipe>> {
        let (spec, &Subject { op, ty, attributes, predicate, .. }) = (self.spec, subject);
        let mut expansion = Expansion { way, op, attributes, arguments: SmallVec::new() };
        for term in given.iter().chain(predicate) {
            expansion.arguments.push(match *term {
                Term::Value(ty, _) => {
                    (ty, Err(position_or_push(inputs, |input| input == term, || term.clone()) as u32))
                }
                Term::Int(number) => (Type::UNIT, Ok(number as u64)),
                Term::Type(ty) => (ty, Err(u32::MAX)),
                Term::Symbol(symbol) => (Type::UNIT, Err(symbol.name.into())),
                _ => (term.ty()?, Ok(term.bits()?)),
            });
        }
        // A pattern's wildcards hide types that the result may still depend on.
        expansion.arguments.push((ty, Ok(0)));
        let (uses, recipe) = self.expansions.entry(expansion).or_default();
        *uses = uses.saturating_add(1);
        if *uses == USES_BEFORE_RECIPE {
            let open = |term: &Term| match (term, inputs.iter().position(|input| input == term)) {
                (&Term::Value(ty, _), Some(position)) => Term::Value(ty, position as u32),
                _ => term.clone(),
            };
            let (given, predicate) = (Terms::from_iter(given.iter().map(open)), predicate.map(open));
            let rule = way.rule().map(|index| &spec.rules[index as usize]);
            let mut recorder = Recorder::new(spec, inputs.len());
            let mut evaluator = Evaluator::new(spec, self.settings, &mut recorder);
            let result = evaluate(evaluator.under(predicate.as_ref()), rule, (op, ty, attributes), &given);
            drop(evaluator);
            *recipe = recorder.finish(result).map(Rc::new);
        }
        recipe.clone()
    }
}

fn evaluate<'a>(
    evaluator: &mut Evaluator<'a>,
    rule: Option<&'a Rule>,
    (op, ty, attributes): (OpId, Type, u64),
    given: &[Term],
) -> Result<Term, EvalError> {
    match rule {
        Some(rule) => evaluator.rewrite(&rule.result, given, ty),
        None => evaluator.expand(op, ty, attributes, given),
    }
}
