//! Takes a function's ops in order into the e-graph and the skeleton.

use crate::cost::Meter;
use crate::forms::Forms;
use crate::graph::{Graph, Ids};
use crate::journal::Journal;
use crate::recipes::Expansions;
use crate::skeleton::{Block, Item, ItemKind, Placed, Skeleton};
use crate::source::Source;
use crate::usage::{Attempts, Way};
use crate::{Context, Stage};
use egg::Id;
use relane_ir::{Facts, Function, Op, OpId, RegionRef, Term, Traits, Type, Value};
use relane_lang::{EvalError, Evaluator, Relaxations, Settings, Sink, Spec, Terms};
use relane_specs::gpu;

pub(crate) struct Rewriter<'a> {
    pub spec: &'a Spec,
    pub settings: &'a Settings,
    pub forms: Forms<'a>,
    pub expansions: Expansions,
    pub graph: Graph,
    pub skeleton: Skeleton,
    pub meter: Meter<'a>,
    /// How many rules are being applied, one within another.
    pub depth: u32,
    /// Those rules, outermost first, each with the class of its op.
    pub path: Vec<(Way, Option<Id>)>,
    /// The alternatives that the source's latest op has led to.
    pub growth: u32,
    pub most_ops: usize,
    pub allowed: Relaxations,
    /// What the rules for effects gave up. A pure value's class keeps its own, since it may prove unused.
    pub relaxed_effects: Relaxations,
    pub address: u32,
    pub attempts: Option<Attempts>,
    pub journal: Option<Journal>,
}

impl<'a> Rewriter<'a> {
    pub fn new(context: &Context<'a>, settings: &'a Settings, stage: Stage<'a>) -> Self {
        Self {
            spec: context.spec,
            settings,
            forms: Forms::new(context.spec, stage, context.allowed),
            expansions: Expansions::default(),
            graph: Graph::default(),
            skeleton: Skeleton::new(),
            meter: Meter::new(context),
            depth: 0,
            path: Vec::new(),
            growth: 0,
            most_ops: context.most_ops,
            allowed: context.allowed,
            relaxed_effects: Relaxations::NONE,
            address: 0,
            attempts: context.usage.map(Attempts::new),
            journal: context.usage.and_then(|usage| usage.journal(context.spec, || stage.pass())),
        }
    }

    pub fn function(&mut self, function: &Function) -> Result<Block, EvalError> {
        let mut source = Source::new(function);
        self.graph = Graph::with_room(2 * source.op_count + 64);
        self.region(&mut source, function.body)?;
        Ok(self.skeleton.close(Ids::new()))
    }

    /// Tells the context's `usage` of the run. `needed` says which classes were extracted, unless it failed.
    pub fn report(&mut self, context: &Context, needed: Option<&[bool]>) {
        let Some((attempts, usage)) = self.attempts.take().zip(context.usage) else { return };
        let none = vec![false; self.graph.size()];
        let used = attempts.used(self.spec, &self.graph, needed.unwrap_or(&none));
        if let Some(journal) = self.journal.take() {
            let mut run = journal.finish(&self.graph, needed.unwrap_or(&none));
            attempts.mark(&used, &mut run);
            usage.add_run(run);
        }
        if needed.is_some() {
            attempts.report(&used, usage);
        }
    }

    /// Gives what the region yields.
    fn region(&mut self, source: &mut Source, region: RegionRef) -> Result<Terms, EvalError> {
        let (function, mut operands) = (source.function, Terms::new());
        for op in function[region].ops.iter().map(|&op| &function[op]) {
            (self.address, self.growth) = (op.address, 0);
            self.journal.iter_mut().for_each(|journal| journal.take_op(&self.graph, op.address));
            self.attempts.as_ref().map_or(Ok(()), Attempts::check_limit)?;
            self.check_size()?;
            operands.clear();
            op.operands.iter().for_each(|operand| operands.push(source.terms[operand.index()].clone()));
            let ty = op.results.first().map_or(Type::UNIT, |&result| function[result]);
            let def = &self.spec.registry[op.id];
            match op.id {
                gpu::YIELD => return Ok(operands),
                gpu::CONSTANT => source.terms[op.results[0].index()] = Term::constant(ty, op.attributes),
                gpu::BRANCH | gpu::REPEAT => {
                    let results = match op.id {
                        gpu::BRANCH => self.branch(source, op, &operands[0])?,
                        _ => self.repeat(source, op, operands.clone())?,
                    };
                    op.results.iter().zip(results).for_each(|(&value, term)| self.define(source, value, term));
                }
                _ if def.traits.has(Traits::INSTRUCTION | Traits::CONTROL) => {
                    return Err(EvalError::refusal("machine code must be lifted before it is rewritten"));
                }
                id => {
                    let (operands, predicate) = def.split_predicate(&operands);
                    let term = self.evaluator().under(predicate).build(id, ty, op.attributes, operands)?;
                    if let Some(&value) = op.results.first() {
                        self.define(source, value, term);
                    }
                }
            }
        }
        Ok(Terms::new())
    }

    pub fn evaluator(&mut self) -> Evaluator<'_> {
        Evaluator::new(self.spec, self.settings, self)
    }

    /// A value with several users is computed whatever one of them chooses, so it costs that one nothing.
    fn define(&mut self, source: &mut Source, value: Value, term: Term) {
        if let Term::Value(..) = term {
            let id = self.graph.class_of(&term);
            let alone = source.uses[value.index()] == 1 && self.graph[id].saving.is_none();
            self.graph[id].saving = Some(if alone { self.meter.measure(&self.graph, Some(id), &[]) } else { 0 });
        }
        source.terms[value.index()] = term;
    }

    fn branch(&mut self, source: &mut Source, op: &Op, condition: &Term) -> Result<Terms, EvalError> {
        if let Term::Bool(holds) = *condition {
            return self.region(source, op.regions[usize::from(!holds)]);
        }
        let mut side = |rewriter: &mut Self, region| {
            rewriter.skeleton.open();
            let yielded = rewriter.region(source, region)?;
            Ok((rewriter.skeleton.close(Ids::new()), yielded))
        };
        let ((mut yes, yes_values), (mut no, no_values)) = (side(self, op.regions[0])?, side(self, op.regions[1])?);
        self.address = op.address;

        // A flag that only records the side that was taken is the condition itself.
        let selected = |rewriter: &Self, a: &Term, b: &Term| {
            rewriter.is_visible(a) && rewriter.is_visible(b) && (a == b || a.ty() == Some(Type::BOOL))
        };
        let mut results = Terms::new();
        let mut leaves = Ids::new();
        for (a, b) in yes_values.iter().zip(&no_values) {
            results.push(if selected(self, a, b) {
                self.evaluator().call_op(gpu::SELECT, &[condition.clone(), a.clone(), b.clone()])?
            } else {
                let (a, b) = (self.needed(a)?, self.needed(b)?);
                yes.yielded.push(a);
                no.yielded.push(b);
                let leaf = self.graph.leaf(self.graph[a].ty, self.skeleton.scope());
                self.graph[leaf].facts = self.graph[a].facts.or(self.graph[b].facts);
                leaves.push(leaf);
                self.graph.term(leaf)
            });
        }
        // The branch defines the leaves, and the selections above need none of them.
        let operands = Ids::from_iter([self.needed(condition)?]);
        self.push(ItemKind::Op(Box::new(Placed {
            op: gpu::BRANCH,
            attributes: 0,
            operands,
            results: leaves,
            regions: vec![yes, no],
        })));
        Ok(results)
    }

    fn repeat(&mut self, source: &mut Source, op: &Op, first: Terms) -> Result<Terms, EvalError> {
        let (function, body) = (source.function, op.regions[0]);
        let (arguments, yielded) = (&function[body].arguments, function.yielded(body));
        let define = |source: &mut Source, value: Value, term: Term| source.terms[value.index()] = term;
        arguments.iter().zip(&first).for_each(|(&argument, first)| define(source, argument, first.clone()));
        if source.constant(yielded[0]) == Some(0) {
            return Ok(self.region(source, body)?.drain(1..).collect());
        }

        let changes = |index: &usize| ![arguments[*index], op.operands[*index]].contains(&yielded[index + 1]);
        let carried: Vec<usize> = (0..first.len()).filter(changes).collect();
        let carried_first: Terms = carried.iter().map(|&index| first[index].clone()).collect();
        let alignments = source.loop_alignments(op, &self.graph);
        for (&index, term) in carried.iter().zip(self.begin_loop(&carried_first)?) {
            let leaf = self.graph.class_of(&term);
            self.graph[leaf].facts = Facts::aligned(self.graph[leaf].ty, alignments[index]);
            define(source, arguments[index], term);
        }
        let next = self.region(source, body)?;
        let next: Terms =
            std::iter::once(0).chain(carried.iter().map(|index| index + 1)).map(|index| next[index].clone()).collect();
        let mut results = first;
        carried.iter().zip(self.end_loop(&carried_first, &next)?).for_each(|(&index, term)| results[index] = term);
        Ok(results)
    }

    fn is_visible(&self, term: &Term) -> bool {
        match *term {
            Term::Value(_, id) => self.skeleton.is_open(self.graph[Id::from(id as usize)].home),
            _ => true,
        }
    }

    /// The class of something that the skeleton uses, which must therefore have a legal member.
    pub fn needed(&mut self, term: &Term) -> Result<Id, EvalError> {
        let id = self.graph.class_of(term);
        self.check_legal(id).map(|()| id)
    }

    #[inline]
    pub fn check_legal(&self, id: Id) -> Result<(), EvalError> {
        if self.graph[id].best.is_ok() { Ok(()) } else { Err(self.why_illegal(id)) }
    }

    #[cold]
    fn why_illegal(&self, id: Id) -> EvalError {
        let name = &self.spec.registry[self.graph.node(id).op].name;
        let why = self.graph[id].best.clone().err().flatten();
        why.unwrap_or_else(|| EvalError::refusal(format!("`{name}` lowers only to itself")))
    }

    pub fn all_needed(&mut self, terms: &[Term]) -> Result<Ids, EvalError> {
        terms.iter().map(|term| self.needed(term)).collect()
    }

    pub fn push(&mut self, kind: ItemKind) {
        self.skeleton.current().items.push(Item { kind, address: self.address });
    }

    fn leaves_like(&mut self, terms: &[Term]) -> (Ids, Terms) {
        let scope = self.skeleton.scope();
        let leaves: Ids = terms.iter().filter_map(Term::ty).map(|ty| self.graph.leaf(ty, scope)).collect();
        let terms = leaves.iter().map(|&leaf| self.graph.term(leaf)).collect();
        (leaves, terms)
    }
}

impl Sink for Rewriter<'_> {
    fn emit(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Result<Term, EvalError> {
        match self.spec.registry[op].is_effect() {
            true => self.effect(op, ty, attributes, operands),
            false => self.pure(op, ty, attributes, operands).map(|id| self.graph.term(id)),
        }
    }

    fn begin_loop(&mut self, first: &[Term]) -> Result<Terms, EvalError> {
        self.skeleton.open();
        let (leaves, terms) = self.leaves_like(first);
        self.skeleton.current().arguments = leaves;
        Ok(terms)
    }

    fn end_loop(&mut self, first: &[Term], yielded: &[Term]) -> Result<Terms, EvalError> {
        let (operands, yielded) = (self.all_needed(first)?, self.all_needed(yielded)?);
        let regions = vec![self.skeleton.close(yielded)];
        let (results, terms) = self.leaves_like(first);
        self.push(ItemKind::Op(Box::new(Placed { op: gpu::REPEAT, attributes: 0, operands, results, regions })));
        Ok(terms)
    }

    fn facts(&self, _: Type, value: u32) -> Facts {
        self.graph[Id::from(value as usize)].facts
    }
}
