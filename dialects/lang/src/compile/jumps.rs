//! Marks the instructions whose `means` can reach a control op, a `converge` or a `switch_mode`. Only those shape the
//! control-flow graph, so the others need not be expanded to find it.

use crate::Spec;
use crate::syntax::{Expr, ExprKind, Target};
use relane_ir::{Callee, Primitive, Term, Traits};

impl Spec {
    pub(super) fn mark_jumps(&mut self) {
        let mut jumping = vec![false; self.functions.len()];
        while let Some(found) = (0..jumping.len()).find(|&index| {
            !jumping[index]
                && self.functions[index].body.as_ref().is_some_and(|body| self.can_jump(&body.expr, &jumping))
        }) {
            jumping[found] = true;
        }
        for index in 0..self.semantics.len() {
            let semantics = &self.semantics[index];
            let Some(instruction) = &semantics.instruction else { continue };
            let bodies = [&semantics.means, &self.formats[instruction.format as usize].means];
            if bodies.into_iter().flatten().any(|body| self.can_jump(&body.expr, &jumping)) {
                self.registry.ops[index].traits = Traits::INSTRUCTION | Traits::CONTROL;
            }
        }
    }

    fn can_jump(&self, expr: &Expr, jumping: &[bool]) -> bool {
        let jumps = |callee| match callee {
            Callee::Op(op) => {
                self.registry[op].traits.has(Traits::CONTROL)
                    || matches!(self.registry[op].primitive, Some(Primitive::Converge | Primitive::SwitchMode))
            }
            Callee::Function(function) => jumping[function as usize],
        };
        let itself = match expr.kind {
            ExprKind::Call(Target::Callee(callee), _) | ExprKind::Literal(Term::Function(callee)) => jumps(callee),
            ExprKind::Const(index) => jumping[index as usize],
            ExprKind::Method { name, otherwise, .. } => {
                matches!(otherwise, Some(Target::Callee(callee)) if jumps(callee))
                    || self
                        .methods
                        .iter()
                        .flatten()
                        .any(|&(method, function)| method == name && jumping[function as usize])
            }
            _ => false,
        };
        itself || expr.children().into_iter().any(|child| self.can_jump(child, jumping))
    }
}
