//! What each step does with blanks. One that has no case here gets numbers in their place.

use super::{LARGEST, Tracer};
use crate::code::{Action, Input, Step, Window};
use crate::eval::steps::copy;
use crate::eval::{Evaluated, Evaluator, integer};
use crate::syntax::{Builtin, Operator, Target};
use relane_ir::{Callee, Primitive, Term, Type};

/// A slot with a blank, and the term that stands in for that during one step.
type Loan = Option<(usize, Term)>;

/// A wider field could not be added to.
const WIDEST_FIELD: i64 = 32;

impl<'a> Evaluator<'a> {
    #[inline(never)]
    pub(in crate::eval) fn execute_traced(
        &mut self,
        tracer: &Tracer,
        mut steps: &'a [Step],
        frame: &mut [Term],
    ) -> Evaluated<()> {
        self.spend(1)?;
        while let Some(step) = steps.split_off_first() {
            self.spend(1)?;
            if let Some(blank) = self.new_blank(tracer, &step.action, frame)? {
                copy(blank, &mut frame[step.to as usize]);
                continue;
            }
            let mut loan = None;
            self.prepare(tracer, &step.action, frame, &mut loan)?;
            loan.iter_mut().for_each(|(slot, term)| std::mem::swap(&mut frame[*slot], term));
            self.step(step, &mut steps, frame)?;
            tracer.register.set(None);
            if let Some((slot, blank)) = loan.filter(|loan| loan.0 != step.to as usize || !step.action.has_value()) {
                copy(blank, &mut frame[slot]);
            }
        }
        Ok(())
    }

    /// The value of a step that gives a blank.
    fn new_blank(&mut self, tracer: &Tracer, action: &Action, frame: &[Term]) -> Evaluated<Option<Term>> {
        Ok(match action {
            Action::Bits(start, end) => {
                let number = |input: &Input| integer(&tracer.fixed(input.get(frame)));
                let start = number(start)?;
                let width = end.as_ref().map(number).transpose()?.map_or(1, |end| end.saturating_sub(start));
                let value = self.instruction_field(start, start.saturating_add(width))?;
                let field = ((1u128 << width) - 1).checked_shl(start as u32).filter(|_| start + width <= 128);
                match field {
                    Some(field) if end.is_some() && width <= WIDEST_FIELD => {
                        Some(tracer.input(field, value, 0..=(1 << width) - 1))
                    }
                    _ => {
                        field.map_or_else(|| tracer.spoil(), |field| tracer.fix_bits(field));
                        Some(if end.is_some() { Term::Int(value) } else { Term::Bool(value != 0) })
                    }
                }
            }
            Action::Binary(operator, left, right) => match (operator, left.get(frame), right.get(frame)) {
                (Operator::Add, blank, &Term::Int(other)) | (Operator::Add, &Term::Int(other), blank) => {
                    blank.as_blank().and_then(|blank| tracer.sum(blank, other))
                }
                (Operator::Sub, blank, &Term::Int(other)) => {
                    blank.as_blank().and_then(|blank| tracer.sum(blank, other.saturating_neg()))
                }
                _ => None,
            },
            _ => None,
        })
    }

    fn prepare(&mut self, tracer: &Tracer, action: &Action, frame: &mut [Term], loan: &mut Loan) -> Evaluated<()> {
        let fix = |input: &Input, frame: &mut [Term]| match *input {
            Input::Slot(slot) if frame[slot as usize].has_blanks() => {
                frame[slot as usize] = tracer.fixed(&frame[slot as usize])
            }
            _ => {}
        };
        let fix_all = |window: Window, frame: &mut [Term]| {
            (window.first..window.first + window.count).for_each(|slot| fix(&Input::Slot(slot), frame))
        };
        match action {
            Action::Copy(_) | Action::Setting(_) | Action::List(_) | Action::Bind(..) | Action::Inner(_) => {}
            Action::Skip(_) | Action::If(..) | Action::Decides(..) | Action::NoArm(_) | Action::Bits(..) => {}
            Action::Binary(operator, left, right) => {
                if !self.lend_operand(tracer, *operator, [left, right], frame, loan)? {
                    [left, right].into_iter().for_each(|input| fix(input, frame));
                }
            }
            Action::UnlessEqual(subject, case, _) => match (blank_in(subject, frame), case.get(frame)) {
                (Some((slot, blank)), &Term::Int(other)) => {
                    tracer.isolate(blank, other);
                    *loan = Some((slot, Term::Int(tracer.value(blank))));
                }
                _ => [subject, case].into_iter().for_each(|input| fix(input, frame)),
            },
            Action::UnlessWithin(parts, _) => {
                parts[1..].iter().for_each(|end| fix(end, frame));
                if let Some((slot, blank)) = blank_in(&parts[0], frame) {
                    parts[1..].iter().try_for_each(|end| integer(end.get(frame)).map(|end| tracer.cut(blank, end)))?;
                    *loan = Some((slot, Term::Int(tracer.value(blank))));
                }
            }
            Action::ReadRegister(file, index) | Action::WriteRegister(file, index, _) => {
                if let Action::WriteRegister(.., value) = action {
                    fix(value, frame);
                }
                if let Some((slot, blank)) = blank_in(index, frame) {
                    let count = self.spec.register_files[*file as usize].count;
                    [0, count.into()].into_iter().for_each(|bound| tracer.cut(blank, bound));
                    tracer.register.set(Some(blank));
                    *loan = Some((slot, Term::Int(tracer.value(blank))));
                }
            }
            Action::Element(subject, index) => {
                fix(index, frame);
                if !matches!(subject.get(frame), Term::List(_)) {
                    fix(subject, frame);
                }
            }
            Action::For(items, end, _) => end.iter().flat_map(|end| [items, end]).for_each(|end| fix(end, frame)),
            Action::Not(input) | Action::Negate(input) | Action::Loop(input, _) | Action::UnlessList(input, ..) => {
                fix(input, frame)
            }
            Action::Slice(parts) => parts.iter().for_each(|part| fix(part, frame)),
            &Action::Text(parts) => fix_all(parts, frame),
            &Action::Call(target, arguments) => {
                if !passes_on(tracer, Some(target), &frame[arguments.range()]) {
                    fix_all(arguments, frame)
                }
            }
            &Action::Method { name, otherwise, arguments } => {
                let is_method = self.method(&frame[arguments.first as usize], name).is_some();
                if !is_method && !passes_on(tracer, otherwise, &frame[arguments.range()]) {
                    fix_all(arguments, frame)
                }
            }
            &Action::Apply(ref callee, arguments) => match (callee.get(frame), &frame[arguments.range()]) {
                (Term::Function(Callee::Function(_)), _) => {}
                (&Term::Type(ty), [only])
                    if ty.is_int()
                        && self.bits.is_none()
                        && let Some(blank) = only.as_blank() =>
                {
                    frame[arguments.first as usize] = self.blank_constant(ty, blank)?
                }
                _ => fix_all(arguments, frame),
            },
        }
        Ok(())
    }

    /// Gives false unless one side of an operator is a blank that need not be fixed for it.
    fn lend_operand(
        &mut self,
        tracer: &Tracer,
        operator: Operator,
        [left, right]: [&Input; 2],
        frame: &[Term],
        loan: &mut Loan,
    ) -> Evaluated<bool> {
        use Operator::*;
        let (slot, blank, other, is_left) = match (blank_in(left, frame), blank_in(right, frame)) {
            (Some((slot, blank)), None) => (slot, blank, right.get(frame), true),
            (None, Some((slot, blank))) => (slot, blank, left.get(frame), false),
            _ => return Ok(operator == Concat && matches!(left.get(frame), Term::List(_))),
        };
        match (operator, other, is_left) {
            (Eq | Ne, &Term::Int(other), _) => tracer.isolate(blank, other),
            (Lt | Ge, &Term::Int(other), true) | (Le | Gt, &Term::Int(other), false) => tracer.cut(blank, other),
            (Lt | Ge | Le | Gt, &Term::Int(other), _) => tracer.cut(blank, other.saturating_add(1)),
            (And, &Term::Int(mask @ 0..LARGEST), _) if mask & (mask + 1) == 0 => tracer.keep_bits(blank, mask),
            (Add | Sub | Mul | And | Or | Xor, &Term::Value(ty @ (Type::U32 | Type::U64), _), _) => {
                // It must fit the type, with or without a sign.
                [-1 << 31, 1 << 32].into_iter().for_each(|bound| tracer.cut(blank, bound));
                if !(-1 << 31..1 << 32).contains(&tracer.value(blank)) {
                    return Ok(false);
                }
                *loan = Some((slot, self.blank_constant(ty, blank)?));
                return Ok(true);
            }
            _ => return Ok(false),
        }
        *loan = Some((slot, Term::Int(tracer.value(blank))));
        Ok(true)
    }

    /// A value that is a constant whenever the trace is replayed. Only the sink of an expansion makes one.
    fn blank_constant(&mut self, ty: Type, blank: usize) -> Evaluated {
        self.sink.emit(self.spec.primitive(Primitive::Constant), ty, 0, &[Term::blank(blank)])
    }
}

/// The slot of an input that is a blank, and that blank.
fn blank_in(input: &Input, frame: &[Term]) -> Option<(usize, usize)> {
    let &Input::Slot(slot) = input else { return None };
    Some((slot as usize, frame[slot as usize].as_blank()?))
}

/// Whether a call leaves the blanks among its arguments unread.
fn passes_on(tracer: &Tracer, target: Option<Target>, arguments: &[Term]) -> bool {
    use Builtin::*;
    match (target, arguments) {
        (Some(Target::Callee(Callee::Function(_)) | Target::Record(_)), _) => true,
        (Some(Target::Builtin(Count)), [Term::List(_)]) => true,
        (Some(Target::Builtin(Address)), _) => {
            tracer.spoil();
            false
        }
        _ => false,
    }
}
