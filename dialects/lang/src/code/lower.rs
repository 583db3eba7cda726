//! Turns an expression into steps.

use super::{Action, Code, Input, Sides, Slot, Step, Turn, Window};
use crate::eval::integer_binary;
use crate::syntax::{Binder, Case, Expr, ExprKind, Operator, Target};
use crate::{Span, Spec};
use relane_ir::{Callee, Term};

struct Lowering<'a> {
    spec: &'a Spec,
    steps: Vec<Step>,
    /// The first free slot, and the most that it has been.
    top: Slot,
    frame_size: Slot,
    unread: u64,
    /// These variables may change between being read and being used, so they are copied.
    assigned: Vec<u16>,
}

/// The steps that skip to a place which is not yet known.
type Skips = Vec<usize>;

impl Code {
    pub fn of(spec: &Spec, expr: &Expr, variables: u16) -> Self {
        let (top, mut assigned) = (variables.into(), Vec::new());
        find_assigned(expr, &mut assigned);
        let mut lowering = Lowering { spec, steps: Vec::new(), top, frame_size: top, unread: u64::MAX, assigned };
        let result = lowering.input(expr);
        let Lowering { steps, frame_size, unread, .. } = lowering;
        Self { steps: steps.into(), result, frame_size: frame_size as usize, unread }
    }
}

fn find_assigned(expr: &Expr, assigned: &mut Vec<u16>) {
    if let ExprKind::Assign(slot, _) = expr.kind
        && !assigned.contains(&slot)
    {
        assigned.push(slot);
    }
    expr.for_each_child(&mut |child| find_assigned(child, assigned));
}

impl Lowering<'_> {
    fn push(&mut self, action: Action, to: Slot, span: Span) -> usize {
        self.steps.push(Step { action, to, span });
        self.steps.len() - 1
    }

    /// Makes some steps skip to the next one that is pushed.
    fn land(&mut self, skips: impl IntoIterator<Item = usize>) {
        use Action::*;
        let here = self.steps.len();
        for at in skips {
            match &mut self.steps[at].action {
                Skip(count) | Decides(.., count) | If(_, count, _) => *count = (here - at - 1) as u32,
                UnlessEqual(.., count) | UnlessWithin(_, count) | UnlessList(.., count) => {
                    *count = (here - at - 1) as u32
                }
                _ => unreachable!("no other step skips"),
            }
        }
    }

    fn reserve(&mut self, count: usize) -> Window {
        let window = Window { first: self.top, count: count as u32 };
        self.top += window.count;
        self.frame_size = self.frame_size.max(self.top);
        window
    }

    /// The value of an expression that needs no step.
    fn known(&self, expr: &Expr) -> Option<Term> {
        let integer = |expr| if let Term::Int(value) = self.known(expr)? { Some(value) } else { None };
        match &expr.kind {
            ExprKind::Literal(term) => Some(term.clone()),
            ExprKind::Const(index) => self.spec.functions[*index as usize].value.clone(),
            ExprKind::Negate(operand) => Some(Term::Int(integer(operand)?.wrapping_neg())),
            ExprKind::Binary(operator, sides) => {
                let right = integer(&sides[1])?;
                integer_binary(*operator, integer(&sides[0])?, right).ok()
            }
            _ => None,
        }
    }

    fn variable(&mut self, slot: u16) -> Input {
        self.unread &= !1u64.checked_shl(slot.into()).unwrap_or(0);
        Input::Slot(slot.into())
    }

    /// A slot that this takes stays in use until the enclosing expression is done.
    fn input(&mut self, expr: &Expr) -> Input {
        match expr.kind {
            ExprKind::Local(slot) if !self.assigned.contains(&slot) => self.variable(slot),
            _ => self
                .known(expr)
                .map_or_else(|| Input::Slot(self.window(std::slice::from_ref(expr)).first), Input::Literal),
        }
    }

    fn window(&mut self, exprs: &[Expr]) -> Window {
        let first = self.top;
        for expr in exprs {
            // Its own intermediate results may start at its slot, since that is written last.
            self.compute(expr, self.top);
            self.reserve(1);
        }
        Window { first, count: exprs.len() as u32 }
    }

    /// One input, or two if `expr` is written as a range. That spares building the list.
    fn index(&mut self, expr: &Expr) -> (Input, Option<Input>) {
        match &expr.kind {
            ExprKind::Binary(Operator::Range, ends) => (self.input(&ends[0]), Some(self.input(&ends[1]))),
            _ => (self.input(expr), None),
        }
    }

    /// Only the last step on each path leaves the value in `to`.
    fn compute(&mut self, expr: &Expr, to: Slot) {
        let top = self.top;
        self.frame_size = self.frame_size.max(to + 1);
        if let Some(action) = self.action(expr, to) {
            self.push(action, to, expr.span);
        }
        self.top = top;
    }

    /// Gives the last step, unless it has pushed them all.
    fn action(&mut self, expr: &Expr, to: Slot) -> Option<Action> {
        Some(match &expr.kind {
            _ if let Some(term) = self.known(expr) => Action::Copy(Input::Literal(term)),
            ExprKind::Literal(_) => unreachable!("it is known"),
            ExprKind::Local(slot) => Action::Copy(self.variable(*slot)),
            ExprKind::Const(index) => Action::Call(Target::Callee(Callee::Function(*index)), self.reserve(0)),
            ExprKind::Setting(index) => Action::Setting(*index),
            ExprKind::Text(parts) => Action::Text(self.window(parts)),
            ExprKind::List(items) => Action::List(self.window(items)),
            ExprKind::Not(operand) => Action::Not(self.input(operand)),
            ExprKind::Negate(operand) => Action::Negate(self.input(operand)),
            ExprKind::Binary(operator @ (Operator::AndThen | Operator::OrElse), sides) => {
                let left = self.input(&sides[0]);
                let decides = self.push(Action::Decides(left.clone(), *operator == Operator::OrElse, 0), to, expr.span);
                let right = self.input(&sides[1]);
                self.push(Action::Binary(*operator, left, right), to, expr.span);
                self.land([decides]);
                return None;
            }
            ExprKind::Binary(operator, sides) => {
                Action::Binary(*operator, self.input(&sides[0]), self.input(&sides[1]))
            }
            ExprKind::Index(parts) => match (self.input(&parts[0]), self.index(&parts[1])) {
                (subject, (index, None)) => Action::Element(subject, index),
                (subject, (start, Some(end))) => Action::Slice(Box::new([subject, start, end])),
            },
            ExprKind::Bits(index) => {
                let (start, end) = self.index(index);
                Action::Bits(start, end)
            }
            ExprKind::Call(target, arguments) => Action::Call(*target, self.window(arguments)),
            ExprKind::Apply(parts) => Action::Apply(self.input(&parts[0]), self.window(&parts[1..])),
            &ExprKind::Method { name, otherwise, ref arguments } => {
                Action::Method { name, otherwise, arguments: self.window(arguments) }
            }
            ExprKind::Block(statements) => {
                let (last, others) = statements.split_last().expect("a block ends with its value");
                others.iter().for_each(|statement| self.statement(statement));
                self.compute(last, to);
                return None;
            }
            ExprKind::Let(..) | ExprKind::Assign(..) => {
                self.statement(expr);
                Action::Copy(Input::Literal(Term::Unit))
            }
            ExprKind::If(parts, assigned) => {
                self.conditional(parts, assigned, to, expr.span);
                return None;
            }
            ExprKind::Match(subject, arms) => {
                self.choice(subject, arms, to);
                return None;
            }
            ExprKind::For { binder, parts, collects } => {
                let (items, end) = self.index(&parts[0]);
                Action::For(items, end, self.turn(binder, &parts[1], *collects))
            }
            ExprKind::Loop(binder, parts) => Action::Loop(self.input(&parts[0]), self.turn(binder, &parts[1], true)),
            ExprKind::ReadRegister(file, index) => Action::ReadRegister(*file, self.input(index)),
            ExprKind::WriteRegister(file, parts) => {
                Action::WriteRegister(*file, self.input(&parts[0]), self.input(&parts[1]))
            }
            ExprKind::Inner(inputs) => {
                let inputs = inputs.as_deref().map(|inputs| self.input(inputs));
                Action::Inner(inputs)
            }
        })
    }

    fn statement(&mut self, expr: &Expr) {
        let top = self.top;
        match &expr.kind {
            ExprKind::Let(Binder::Slot(slot), value) => self.compute(value, (*slot).into()),
            ExprKind::Let(binder, value) => {
                let value = self.input(value);
                self.push(Action::Bind(binder.clone(), value), top, expr.span);
            }
            ExprKind::Assign(slot, value) => {
                let value = self.input(value);
                self.push(Action::Copy(value), (*slot).into(), expr.span);
            }
            _ => self.compute(expr, top),
        }
        self.top = top;
    }

    fn conditional(&mut self, [condition, yes, no]: &[Expr; 3], assigned: &[u16], to: Slot, span: Span) {
        let top = self.top;
        let sides = Box::new(Sides { condition: condition.span, second_length: 0, assigned: assigned.to_vec() });
        let condition = self.input(condition);
        let test = self.push(Action::If(condition, 0, sides), to, span);
        self.top = top;
        self.compute(yes, to);
        let leave = self.push(Action::Skip(0), to, span);
        self.land([test]);
        self.compute(no, to);
        self.land([leave]);
        let length = (self.steps.len() - leave - 1) as u32;
        if let Action::If(.., sides) = &mut self.steps[test].action {
            sides.second_length = length;
        }
    }

    fn choice(&mut self, subject: &Expr, arms: &[(Case, Expr)], to: Slot) {
        let (top, value, mut leaves) = (self.top, self.input(subject), Skips::new());
        let above = self.top;
        for (case, arm) in arms {
            let misses = self.case(case, &value, subject.span);
            self.top = top;
            self.compute(arm, to);
            if matches!(case, Case::Any) {
                return self.land(leaves);
            }
            leaves.push(self.push(Action::Skip(0), to, arm.span));
            self.land(misses);
            self.top = above;
        }
        self.push(Action::NoArm(value), to, subject.span);
        self.land(leaves);
    }

    /// Gives the steps that skip if the subject does not fit.
    fn case(&mut self, case: &Case, subject: &Input, span: Span) -> Skips {
        let action = match case {
            Case::Any => return Skips::new(),
            Case::Equal(value) => Action::UnlessEqual(subject.clone(), self.input(value), 0),
            Case::Within(start, end) => {
                Action::UnlessWithin(Box::new([subject.clone(), self.input(start), self.input(end)]), 0)
            }
            Case::List(cases) => {
                let items = self.reserve(cases.len());
                let mut misses = vec![self.push(Action::UnlessList(subject.clone(), items, 0), 0, span)];
                for (case, slot) in cases.iter().zip(items.first..) {
                    misses.extend(self.case(case, &Input::Slot(slot), span));
                }
                return misses;
            }
            Case::Either(cases) => {
                let (mut hits, mut misses) = (Skips::new(), Skips::new());
                for (index, case) in cases.iter().enumerate() {
                    hits.extend((index > 0).then(|| self.push(Action::Skip(0), 0, span)));
                    self.land(misses);
                    misses = self.case(case, subject, span);
                }
                self.land(hits);
                return misses;
            }
        };
        vec![self.push(action, 0, span)]
    }

    fn turn(&mut self, binder: &Binder, body: &Expr, collects: bool) -> Box<Turn> {
        let outer = std::mem::take(&mut self.steps);
        let result = Some(self.input(body)).filter(|_| collects);
        let steps = std::mem::replace(&mut self.steps, outer).into();
        Box::new(Turn { binder: binder.clone(), steps, result, span: body.span })
    }
}
