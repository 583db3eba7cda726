//! Marks the instructions whose `means` can reach a control op, a `converge` or a `switch_mode`. Only those shape the
//! control-flow graph, so the others need not be expanded to find it.

use crate::syntax::{Expr, ExprKind, Target};
use crate::{Body, Spec};
use relane_ir::{Callee, Primitive, Term, Traits};

impl Spec {
    pub(super) fn mark_jumps(&mut self) {
        let calls = Vec::from_iter(self.functions.iter().map(|function| self.callees(function.body.as_ref())));
        for guest in 0..self.guests.len() {
            self.mark_jumps_of(&format!("{}.", self.guests[guest].dialect), &calls);
        }
    }

    /// A method is known only by its name, so it matters that other guests' operands are left out.
    fn mark_jumps_of(&mut self, prefix: &str, calls: &[Vec<Callee>]) {
        let mut jumping = vec![false; self.functions.len()];
        let is_foreign = |name: &str| !name.starts_with(prefix) && name.matches('.').count() > 1;
        while let Some(found) = self.functions.iter().enumerate().position(|(index, function)| {
            !jumping[index] && self.can_jump(&calls[index], &jumping) && !is_foreign(&function.name)
        }) {
            jumping[found] = true;
        }
        let by_format = Vec::from_iter(
            self.formats.iter().map(|format| self.can_jump(&self.callees(format.means.as_ref()), &jumping)),
        );
        for index in 0..self.semantics.len() {
            let semantics = &self.semantics[index];
            if let Some(instruction) = &semantics.instruction
                && self.registry.ops[index].name.starts_with(prefix)
                && (by_format[instruction.format as usize]
                    || self.can_jump(&self.callees(semantics.means.as_ref()), &jumping))
            {
                self.registry.ops[index].traits = Traits::INSTRUCTION | Traits::CONTROL;
            }
        }
    }

    fn can_jump(&self, callees: &[Callee], jumping: &[bool]) -> bool {
        callees.iter().any(|&callee| match callee {
            Callee::Op(op) => {
                self.registry[op].traits.has(Traits::CONTROL)
                    || matches!(self.registry[op].primitive, Some(Primitive::Converge | Primitive::SwitchMode))
            }
            Callee::Function(function) => jumping[function as usize],
        })
    }

    /// All that a body may call directly.
    fn callees(&self, body: Option<&Body>) -> Vec<Callee> {
        let mut callees = Vec::new();
        body.into_iter().for_each(|body| self.add_callees(&body.expr(), &mut callees));
        callees
    }

    fn add_callees(&self, expr: &Expr, callees: &mut Vec<Callee>) {
        match expr.kind {
            ExprKind::Call(Target::Callee(callee), _) | ExprKind::Literal(Term::Function(callee)) => {
                callees.push(callee)
            }
            ExprKind::Const(index) => callees.push(Callee::Function(index)),
            ExprKind::Method { name, otherwise, .. } => {
                let named = self.methods.iter().flatten().filter(|method| method.0 == name);
                callees.extend(named.map(|&(_, function)| Callee::Function(function)));
                if let Some(Target::Callee(callee)) = otherwise {
                    callees.push(callee);
                }
            }
            _ => {}
        }
        expr.for_each_child(&mut |child| self.add_callees(child, callees));
    }
}
