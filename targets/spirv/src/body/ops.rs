//! Prints each `spv` op as its `prints` clause says.

use super::Printer;
use crate::section::text;
use crate::stage::Port;
use crate::variables::Variable;
use relane_ir::{Op, OpId, Term, Type, Value};
use relane_lang::{Body, EvalError, Evaluator, NoValues, Span};
use relane_shader::Element;
use rspirv::grammar::{GLSL_STD_450_INSTRUCTION_TABLE, INSTRUCTION_TABLE};
use rspirv::spirv::{Decoration, Op as Spv, Word};
use smallvec::SmallVec;
use std::rc::Rc;

/// All that decides how an op prints: itself, its attributes, and its operands' types.
pub(super) type Form = (OpId, u64, SmallVec<[Type; 4]>);

pub(super) enum Spelling {
    Descriptor(Element),
    Instruction(Instruction),
}

pub(super) struct Instruction {
    opcode: Spv,
    /// The words that it starts with, and then the operands that `prints` lists.
    start: Vec<Word>,
    listed: Vec<Term>,
    /// Which of a pair is the result.
    member: Option<Word>,
    decorations: Vec<Decoration>,
    span: Span,
}

impl<'a> Printer<'a> {
    pub(super) fn op(&mut self, op: &'a Op) -> Result<(), EvalError> {
        self.operands = &op.operands;
        let mut form: Form = (op.id, op.attributes, SmallVec::new());
        op.operands.iter().for_each(|&operand| form.2.push(self.function[operand]));
        let spelling = match self.spellings.get(&form) {
            Some(known) => known.clone(),
            None => self.spell(op).map(Rc::new).inspect(|new| _ = self.spellings.insert(form, new.clone()))?,
        };
        let result = op.results.first().copied();
        match &*spelling {
            &Spelling::Descriptor(element) => {
                result.into_iter().for_each(|result| self.note_descriptor(result, element))
            }
            Spelling::Instruction(instruction) => self.instruction(instruction, result)?,
        }
        Ok(())
    }

    fn instruction(&mut self, instruction: &Instruction, result: Option<Value>) -> Result<(), EvalError> {
        let &Instruction { opcode, member, span, .. } = instruction;
        let mut words = SmallVec::<[Word; 8]>::new();
        instruction.start.iter().for_each(|&word| words.push(word));
        for operand in &instruction.listed {
            let id = self.image_operand(operand, opcode).transpose().unwrap_or_else(|| self.operand(operand));
            words.push(id.map_err(|error| error.through(span))?);
        }
        match (result, member, &words[..]) {
            (Some(result), None, &[same]) if opcode == Spv::CopyObject => self.ids[result.index()] = same,
            (Some(result), Some(member), _) => self.push_member(opcode, result, member, &words),
            _ => self.push(opcode, result, &words),
        }
        if opcode == Spv::Kill {
            let unreachable = self.declarations.id();
            self.start_block(unreachable);
        }
        for (&decoration, result) in instruction.decorations.iter().zip(result.iter().cycle()) {
            self.declarations.decorate(self.ids[result.index()], decoration, &[]);
        }
        Ok(())
    }

    /// Also declares what the op needs.
    fn spell(&mut self, op: &Op) -> Result<Spelling, EvalError> {
        let (def, semantics) = (&self.spec.registry[op.id], self.spec.semantics(op.id));
        let foreign = || EvalError::refusal(format!("`{}` is not an op of SPIR-V", def.name));
        let prints = semantics.prints.as_ref().ok_or_else(foreign)?;
        let operands =
            Vec::from_iter(op.operands.iter().zip(0..).map(|(&value, at)| Term::Value(self.function[value], at)));
        let (result, span) = (op.results.first().map(|&result| self.function[result]), prints.span());
        let printed = self.clause(prints, op, &operands)?;
        let (name, listed, member) = match &printed {
            Term::Text(name) => (name, &operands[..], None),
            Term::List(items)
                if let [Term::Text(mark), Term::Int(member @ (0 | 1)), Term::Text(name), rest @ ..] = &items[..]
                    && &**mark == "@member" =>
            {
                (name, rest, Some(*member as Word))
            }
            Term::List(items) if let [Term::Text(name), rest @ ..] = &items[..] => (name, rest, None),
            _ => return Err(EvalError::new("`prints` gives a name, or a list that starts with one").through(span)),
        };
        if let Some(element) = result.and(Element::described(name, listed)) {
            return Ok(Spelling::Descriptor(element));
        }
        let (mut opcode, start) = self.opcode(name).map_err(|error| error.through(span))?;
        // Two types may have one carrier, and a cast must change the type.
        let carrier = |ty: Option<Type>| ty.map(|ty| self.declarations.carrier(ty));
        if opcode == Spv::Bitcast && carrier(result) == carrier(operands.first().and_then(Term::ty)) {
            opcode = Spv::CopyObject;
        }
        self.check_carriers(opcode, op)?;
        let mut decorations = Vec::new();
        if let Some(needs) = &semantics.needs {
            let needed = self.clause(needs, op, &operands)?;
            self.provide(&needed, result.is_some(), &mut decorations).map_err(|error| error.through(needs.span()))?;
        }
        Ok(Spelling::Instruction(Instruction { opcode, start, listed: listed.to_vec(), member, decorations, span }))
    }

    /// An instruction would take a narrow value's whole word, so only one that moves it is right.
    fn check_carriers(&self, opcode: Spv, op: &Op) -> Result<(), EvalError> {
        let moves = matches!(opcode, Spv::CopyObject | Spv::Select | Spv::CompositeConstruct | Spv::CompositeExtract);
        let mut types = op.operands.iter().chain(&op.results).map(|&value| self.function[value]);
        match types.find_map(|ty| self.declarations.widened_for(ty)) {
            Some(setting) if !moves => {
                Err(EvalError::refusal(format!("`Op{opcode:?}` needs `{setting}` here, which the profile lacks")))
            }
            _ => Ok(()),
        }
    }

    fn clause(&self, body: &'a Body, op: &Op, operands: &[Term]) -> Result<Term, EvalError> {
        Evaluator::new(self.spec, self.settings, &mut NoValues).clause(body, op.id, op.attributes, operands)
    }

    fn opcode(&mut self, name: &str) -> Result<(Spv, Vec<Word>), EvalError> {
        let found = match name.strip_prefix("GLSL.") {
            Some(name) => {
                let extended = GLSL_STD_450_INSTRUCTION_TABLE.iter().find(|known| known.opname == name);
                extended.map(|extended| (Spv::ExtInst, vec![self.glsl(), extended.opcode.into()]))
            }
            None => INSTRUCTION_TABLE.iter().find(|known| known.opname == name).map(|known| (known.opcode, Vec::new())),
        };
        found.ok_or_else(|| EvalError::new(format!("SPIR-V has no instruction `{name}`")))
    }

    fn glsl(&mut self) -> Word {
        *self.glsl.get_or_insert_with(|| {
            let id = self.declarations.id();
            self.declarations.imports.push(Spv::ExtInstImport, [&[id], &text("GLSL.std.450")]);
            id
        })
    }

    fn operand(&mut self, term: &Term) -> Result<Word, EvalError> {
        let variable = match *term {
            Term::Int(literal) => return Ok(literal as Word),
            Term::Value(_, position) => return Ok(self.id(self.operands[position as usize])),
            Term::Const(ty, bits) => return Ok(self.declarations.constant(ty, bits)),
            Term::Bool(value) => return Ok(self.declarations.constant(Type::BOOL, value.into())),
            Term::Type(ty) => return Ok(self.declarations.ty(ty)),
            Term::List(ref items) if let [Term::Text(name), rest @ ..] = &items[..] => match (&**name, rest) {
                ("@input", &[Term::Int(built_in), Term::Type(ty)]) => {
                    Some(Variable::Input { built_in: built_in as u32, ty })
                }
                ("@shared", &[Term::Type(ty)]) => Some(Variable::Shared(self.declarations.carrier(ty))),
                ("@element", [port @ .., Term::List(indices)]) if let Some(port) = Port::described(port) => {
                    return Ok(self.element(port, indices));
                }
                ("@signed", [word]) => {
                    let (ty, word) = (self.declarations.signed_word(), self.operand(word)?);
                    return Ok(self.temporary(Spv::Bitcast, ty, &[word]));
                }
                ("@local", []) => Some(Variable::Local),
                ("@push", []) => Some(Variable::PushConstants),
                _ => None,
            },
            _ => None,
        };
        let variable = variable.ok_or_else(|| EvalError::new("this is not an operand of a SPIR-V instruction"))?;
        Ok(self.variables.id(variable, &mut self.declarations))
    }

    fn element(&mut self, port: Port, indices: &[Term]) -> Word {
        let mut chain = vec![self.variables.id(Variable::Port(port), &mut self.declarations)];
        for index in indices {
            chain.extend(if let &Term::Int(index) = index {
                Some(self.declarations.word(index as Word))
            } else {
                None
            });
        }
        if let [whole] = chain[..] {
            return whole;
        }
        let pointer = port.element_pointer(&mut self.declarations);
        self.temporary(Spv::AccessChain, pointer, &chain)
    }

    fn provide(&mut self, needed: &Term, has_result: bool, decorations: &mut Vec<Decoration>) -> Result<(), EvalError> {
        match needed {
            Term::Unit => {}
            Term::List(items) => items.iter().try_for_each(|item| self.provide(item, has_result, decorations))?,
            Term::Text(name) if name.starts_with("SPV_") => _ = self.declarations.extensions.insert(name.to_string()),
            Term::Text(name) if let Ok(capability) = name.parse() => self.declarations.require(capability, None),
            Term::Text(name) if has_result && let Ok(decoration) = name.parse() => decorations.push(decoration),
            _ => return Err(EvalError::new("`needs` gives the names of capabilities, extensions and decorations")),
        }
        Ok(())
    }
}
