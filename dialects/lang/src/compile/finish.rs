//! The checks and tables that need every item.

use super::parser::Deferred;
use super::{Fault, MAX_ITEMS, Parsed, check_size};
use crate::syntax::{Builtin, Target};
use crate::{EvalError, Evaluator, NoValues, Relaxations, Rule, Settings, Span, Spec};
use relane_ir::{AttributeKind, Callee, OpId, ParamKind, Primitive, Registry, Role, Symbol, Term, suggestion};

impl From<EvalError> for Fault {
    fn from(error: EvalError) -> Self {
        Self { message: error.message().to_owned(), spans: error.spans().to_vec() }
    }
}

impl Spec {
    pub(super) fn finish(&mut self, deferred: Deferred) -> Parsed<()> {
        self.check_sizes(&deferred)?;
        self.find_primitives()?;
        deferred.calls.iter().try_for_each(|&(target, given, span)| self.check_arity(target, given, span))?;
        deferred.symbols.iter().try_for_each(|&(symbol, span)| self.check_symbol(symbol, span))?;
        self.add_rules(deferred.rules)?;
        self.find_targets();
        self.mark_jumps();

        // Constants and defaults must not depend on settings, so none is given.
        let no_settings = Settings(Vec::new());
        for index in 0..self.functions.len() {
            if let Some(body) = self.functions[index].body.as_ref().filter(|_| self.functions[index].is_const) {
                let value = Evaluator::new(self, &no_settings, &mut NoValues).run(body, &[])?;
                self.functions[index].value = Some(value);
            }
        }
        for (setting, body) in deferred.defaults {
            let value = Evaluator::new(self, &no_settings, &mut NoValues).run(&body, &[])?;
            self.settings[setting as usize].default = value;
        }
        self.index_opcodes()
    }

    /// The tables have narrow indices, which the parser lets wrap.
    fn check_sizes(&self, deferred: &Deferred) -> Parsed<()> {
        let Registry { ops, enums, symbols, records, .. } = &self.registry;
        let members = ops.iter().flat_map(|op| &op.params).map(|param| match param.kind {
            ParamKind::Attribute { kind: AttributeKind::Enum(owner), .. } => enums[owner as usize].members.len(),
            _ => 0,
        });
        let sizes = [
            ("ops", ops.len(), MAX_ITEMS),
            ("enums", enums.len(), MAX_ITEMS),
            ("symbols", symbols.len(), MAX_ITEMS),
            ("operands", records.len(), MAX_ITEMS),
            ("functions", self.functions.len(), MAX_ITEMS),
            ("formats", self.formats.len(), MAX_ITEMS),
            ("settings", self.settings.len(), MAX_ITEMS),
            ("register files", self.register_files.len(), MAX_ITEMS),
            ("rules", self.rules.len() + deferred.rules.len(), MAX_ITEMS),
            ("variables in a body", deferred.most_slots, 1024),
            ("type variables in an op", ops.iter().map(|op| op.variables.len()).max().unwrap_or(0), 256),
            ("members in an attribute's enum", members.max().unwrap_or(0), 1 << AttributeKind::Enum(0).width()),
        ];
        sizes.into_iter().try_for_each(|(what, size, most)| check_size(what, size, most))
    }

    fn find_primitives(&mut self) -> Parsed<()> {
        self.primitives = vec![None; Primitive::ALL.len()];
        for (op, id) in self.registry.ops.iter().zip(0..) {
            if let Some(primitive) = op.primitive {
                self.primitives[primitive as usize] = Some(OpId(id));
            }
        }
        match self.primitives.iter().position(Option::is_none) {
            Some(missing) => {
                let message = format!("the specs do not declare `gpu.{}`", Primitive::ALL[missing].name());
                Err(Fault { message, spans: Vec::new() })
            }
            None => Ok(()),
        }
    }

    fn check_arity(&self, target: Target, given: usize, span: Span) -> Parsed<()> {
        let (least, most) = match target {
            Target::Callee(Callee::Function(function)) => {
                let params = &self.functions[function as usize].params;
                (params.iter().rposition(Option::is_none).map_or(0, |last| last + 1), params.len())
            }
            Target::Callee(Callee::Op(op)) => {
                let params = &self.registry[op].params;
                let required = params
                    .iter()
                    .rposition(|param| !matches!(param.kind, ParamKind::Attribute { default: Some(_), .. }));
                (required.map_or(0, |last| last + 1), params.len())
            }
            Target::Builtin(builtin) => (Builtin::ALL[builtin as usize].2, Builtin::ALL[builtin as usize].2),
            Target::Record(record) => {
                (self.registry.records[record as usize].fields, self.registry.records[record as usize].fields)
            }
            Target::Enum(_) => (1, 1),
        };
        if (least..=most).contains(&given) {
            return Ok(());
        }
        let wanted = if least == most { least.to_string() } else { format!("{least} to {most}") };
        Err(Fault::new(format!("this takes {wanted} arguments, not {given}"), span))
    }

    fn check_symbol(&self, symbol: Symbol, span: Span) -> Parsed<()> {
        let members = self.registry.enums.iter().flat_map(|known| &known.members);
        let known = members
            .map(|member| self.registry.symbols[member.symbol as usize].as_str())
            .chain(Role::ALL.map(Role::name));
        let name = self.registry.symbol_name(symbol);
        if known.clone().any(|known| known == name) {
            return Ok(());
        }
        Err(Fault::new(format!("no enum has a member `{name}`{}", suggestion(name, known)), span))
    }

    fn add_rules(&mut self, rules: Vec<(Rule, Vec<(String, Span)>)>) -> Parsed<()> {
        let first_file = rules.first().map_or(0, |(rule, _)| rule.span.file);
        for (mut rule, relaxed) in rules {
            for (name, span) in relaxed {
                let hint = || suggestion(&name, Relaxations::known(self));
                let unknown = || Fault::new(format!("unknown relaxation `{name}`{}", hint()), span);
                rule.relaxes |= Relaxations::named(self, &name).ok_or_else(unknown)?;
            }
            match self.rules.iter_mut().find(|known| known.name == rule.name) {
                Some(known) if known.span.file >= first_file => {
                    return Err(Fault {
                        message: format!("two rules are named `{}`", rule.name),
                        spans: vec![rule.span],
                    });
                }
                Some(known) => *known = rule,
                None => self.rules.push(rule),
            }
        }
        self.semantics.iter_mut().for_each(|semantics| semantics.rules.clear());
        let mut order: Vec<u16> = (0..self.rules.len() as u16).collect();
        order.sort_by_key(|&index| self.rules[index as usize].kind);
        for index in order {
            self.semantics[self.rules[index as usize].root.0 as usize].rules.push(index);
        }
        self.summarise_patterns();
        Ok(())
    }

    fn find_targets(&mut self) {
        for (op, semantics) in self.registry.ops.iter().zip(&self.semantics) {
            if semantics.prints.is_some() && !self.targets.iter().any(|known| known == op.dialect()) {
                self.targets.push(op.dialect().to_owned());
            }
        }
        for rule in &mut self.rules {
            rule.target = self.targets.iter().position(|target| *target == rule.dialect).map(|index| index as u16);
        }
    }

    fn index_opcodes(&mut self) -> Parsed<()> {
        for guest in 0..self.guests.len() {
            for architecture in 0..self.guests[guest].architectures.len() {
                let opcodes =
                    self.opcodes(&self.guests[guest].dialect, self.guests[guest].architectures[architecture].number)?;
                self.guests[guest].architectures[architecture].opcodes = opcodes;
            }
        }
        Ok(())
    }

    fn opcodes(&self, dialect: &str, architecture: i64) -> Parsed<Vec<(i64, OpId)>> {
        let mut settings = Settings::new(self);
        settings.set(self, "kernel.architecture", Term::Int(architecture));
        let mut opcodes = Vec::new();
        for ((def, semantics), id) in self.registry.ops.iter().zip(&self.semantics).zip(0..) {
            let Some(instruction) = semantics.instruction.as_ref().filter(|_| def.dialect() == dialect) else {
                continue;
            };
            let mut pending = vec![Evaluator::new(self, &settings, &mut NoValues).run(&instruction.encoding, &[])?];
            while let Some(term) = pending.pop() {
                match term {
                    Term::Int(opcode) => opcodes.push((opcode, OpId(id))),
                    Term::List(items) => pending.extend_from_slice(&items),
                    Term::Unit => {}
                    _ => {
                        return Err(Fault::new(
                            "an encoding is an opcode or a list of them",
                            instruction.encoding.span(),
                        ));
                    }
                }
            }
        }
        opcodes.sort_unstable();
        Ok(opcodes)
    }
}
