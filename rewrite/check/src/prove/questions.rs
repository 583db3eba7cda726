//! What `is_const`, `number` and the facts give for an unknown.

use super::formula::Node;
use super::symbolic::{Evaluated, Stage, Symbolic};
use relane_ir::{Primitive, Term, Type};
use relane_lang::{EvalError, Question};

/// `number(c)` is tried at each value up to this, where it must be static. The guard must rule out the rest.
const LARGEST_NUMBER: u64 = 64;

impl Symbolic<'_> {
    pub fn ask(&mut self, question: Question, ty: Type, index: u32) -> Option<Evaluated> {
        let (parts, stage) = &self.values[index as usize];
        match (question, *stage) {
            (Question::IsConst, Stage::Constant | Stage::Number { .. }) => return Some(Ok(Term::Bool(true))),
            (Question::IsConst | Question::Number, _) if !ty.is_scalar() => return None,
            (Question::Number, Stage::Dynamic) => return None,
            (Question::Number, Stage::Number { .. }) => return Some(Ok(Term::Value(ty, index))),
            _ if !ty.is_scalar() => return Some(Err(EvalError::new("a proof knows no facts of a vector"))),
            _ => {}
        }
        // Two values with the same bits may differ in what is known of them.
        let key = (question, if question == Question::Number { parts[0].value.0 } else { index as usize });
        let answer = self.answers.get(&key).cloned().map_or_else(|| self.first_answer(question, ty, index), Ok);
        if let Ok(answer) = &answer {
            self.answers.insert(key, answer.clone());
            if question == Question::IsConst && *answer == Term::Bool(true) {
                self.values[index as usize].1 = Stage::Constant;
            }
        }
        Some(answer)
    }

    fn number(&mut self, ty: Type, x: Node) -> Evaluated {
        if !self.enumerates_numbers && ty != Type::BOOL {
            self.has_symbolic_number = true;
            let wide = self.formula.resize(x, Type::U64);
            return Ok(self.scalar(Type::U64, wide, Stage::Number { is_wide: ty.width() == 64 }));
        }
        let (x, number) = (self.formula.resize(x, Type::U64), self.choices.choose(LARGEST_NUMBER as usize + 2) as u64);
        if number > LARGEST_NUMBER {
            let is_tried = self.formula.op_with(Primitive::ULt, x, number);
            let is_left_out = self.formula.not(is_tried);
            self.assume(is_left_out);
            return Err(EvalError::new("a constant must be static, and it has too many values"));
        }
        let is_number = self.formula.op_with(Primitive::Eq, x, number);
        self.assume(is_number);
        Ok(Term::Int(number as i64))
    }

    /// Any fact that is true of `x`, however weak.
    fn fact(&mut self, question: Question, ty: Type, x: Node) -> Node {
        let fact = self.formula.unknown(ty);
        let formula = &mut self.formula;
        let is_false = match question {
            Question::AtLeast => formula.op(Primitive::ULt, &[x, fact]),
            Question::AtMost => formula.op(Primitive::ULt, &[fact, x]),
            _ => {
                let others = if question == Question::KnownZeros { x } else { formula.not(x) };
                let wrong = formula.and(fact, others);
                formula.is_nonzero(wrong)
            }
        };
        let is_true = formula.not(is_false);
        self.assume(is_true);
        fact
    }

    fn first_answer(&mut self, question: Question, ty: Type, index: u32) -> Evaluated {
        let (x, is_static) = (self.values[index as usize].0[0].value, self.values[index as usize].1 != Stage::Dynamic);
        let name = match question {
            Question::IsConst => return Ok(Term::Bool(self.choices.choose(2) == 1)),
            Question::Number => return self.number(ty, x),
            Question::KnownZeros => "known_zeros",
            Question::KnownOnes => "known_ones",
            Question::AtLeast => "at_least",
            Question::AtMost => "at_most",
        };
        if is_static {
            let exact = if question == Question::KnownZeros { self.formula.not(x) } else { x };
            return Ok(self.scalar(ty, exact, Stage::Constant));
        }
        let fact = self.fact(question, ty, x);
        let fact = self.scalar(ty, fact, Stage::Constant);
        let subject = self.shown.iter().find(|shown| shown.1 == Term::Value(ty, index)).map_or("…", |shown| &shown.0);
        self.shown.push((format!("{name}({subject})"), fact.clone()));
        Ok(fact)
    }
}
