//! What specs compile to. Built-in specs and those loaded at run time share this one form.

use crate::{Body, OpSet, Packed, Pattern, Relaxations, Source, Span};
use relane_ir::{Callee, OpId, Primitive, Registry, Term};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Spec {
    pub registry: Registry,
    /// Parallel to `registry.ops`.
    pub semantics: Vec<Packed<Semantics>>,
    pub rules: Vec<Rule>,
    pub settings: Vec<Setting>,
    pub guests: Vec<Guest>,
    pub register_files: Vec<RegisterFile>,
    pub sources: Vec<Source>,
    pub(crate) targets: Vec<String>,
    pub(crate) functions: Vec<Packed<Function>>,
    pub(crate) formats: Vec<Format>,
    /// For each kind of operand, its methods: a symbol and a function.
    pub(crate) methods: Vec<Vec<(u16, u16)>>,
    /// Indexed by `Primitive`.
    pub(crate) primitives: Vec<Option<OpId>>,
}

/// The expressions of an op. Each sees the op's parameters, and then its type variables.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Semantics {
    pub span: Span,
    pub means: Option<Body>,
    pub below: Option<Body>,
    pub multiple_of: Option<Body>,
    pub prints: Option<Body>,
    pub needs: Option<Body>,
    pub undefined: Option<Body>,
    pub forbidden: Option<Body>,
    /// The types and attributes that its rules are checked with. This one sees no parameters.
    pub samples: Option<Body>,
    /// The rules rooted at this op, by kind and then in order, as indices into `Spec::rules`.
    pub rules: Vec<u16>,
    /// Whether `means` gives a constant for constant operands.
    pub folds: bool,
    /// The set of this op alone.
    pub as_set: OpSet,
    pub(crate) instruction: Option<Box<Instruction>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct Instruction {
    pub format: u16,
    /// How the parameters are decoded that come before the format's own, and those after.
    pub given: Vec<Body>,
    pub own: Vec<Body>,
    /// The positions among all of those whose values the IR keeps.
    pub kept: Vec<u16>,
    /// How many values its `means` takes from the format's.
    pub inputs: usize,
    pub encoding: Body,
    pub when: Option<Body>,
    pub syntax: Option<Body>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct Format {
    pub name: String,
    /// The parameters that each instruction gives, which come before the others.
    pub given: Vec<String>,
    /// The names of those others, and how each is decoded.
    pub names: Vec<String>,
    pub fields: Vec<Body>,
    pub syntax: Option<Body>,
    pub means: Option<Body>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct Function {
    pub name: String,
    /// The default of each parameter that has one.
    pub params: Vec<Option<Body>>,
    pub body: Option<Body>,
    pub is_const: bool,
    /// A `const`'s value.
    pub value: Option<Term>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Rule {
    pub name: String,
    pub dialect: String,
    pub kind: RuleKind,
    pub root: OpId,
    /// A pattern for each parameter of the root.
    pub patterns: Packed<Vec<Pattern>>,
    /// What the classes of the root's operands must have among them.
    pub operand_ops: OpSet,
    /// The one target that it serves, if its dialect is among [`Spec::targets`], as an index into those.
    pub target: Option<u16>,
    /// The slots that the patterns bind.
    pub bindings: u16,
    /// The name of each slot.
    pub variables: Packed<Vec<String>>,
    pub guard: Option<Body>,
    pub relaxes: Relaxations,
    pub result: Body,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum RuleKind {
    Simplify,
    Rule,
    Lower,
    Fallback,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setting {
    /// With its prefix, as in `host.float64`.
    pub name: String,
    pub default: Term,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Guest {
    pub dialect: String,
    pub architectures: Vec<Architecture>,
    pub wave_size: u32,
    pub size: Body,
    pub opcode: Body,
    /// What the hardware does before the first instruction.
    pub entry: Option<Body>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Architecture {
    pub name: String,
    pub number: i64,
    /// Each opcode with an instruction that it may be, in order.
    pub opcodes: Vec<(i64, OpId)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RegisterFile {
    pub name: String,
    /// Where it starts in `Registry::registers`.
    pub first: u16,
    pub count: u16,
}

impl Spec {
    pub fn semantics(&self, op: OpId) -> &Semantics {
        &self.semantics[op.0 as usize]
    }

    /// The `gpu` op that declares a primitive.
    pub fn primitive(&self, primitive: Primitive) -> OpId {
        self.primitives[primitive as usize].expect("compiling checks that every primitive is declared")
    }

    /// By its qualified name.
    pub fn function(&self, name: &str) -> Option<Callee> {
        self.functions.iter().position(|function| function.name == name).map(|index| Callee::Function(index as u16))
    }

    /// How many parameters a function has.
    pub fn arity(&self, callee: Callee) -> usize {
        match callee {
            Callee::Function(index) => self.functions[index as usize].params.len(),
            Callee::Op(op) => self.registry[op].params.len(),
        }
    }

    /// The engine no longer tries the rule at this index of `rules`.
    pub fn disable(&mut self, rule: usize) {
        self.semantics[self.rules[rule].root.0 as usize].rules.retain(|&index| usize::from(index) != rule);
    }

    /// The dialects whose ops say how they print.
    pub fn targets(&self) -> Vec<&str> {
        self.targets.iter().map(String::as_str).collect()
    }

    /// What the guest of an architecture does before a kernel's first instruction.
    pub fn entry(&self, architecture: &str) -> Option<&Body> {
        self.architecture(architecture)?.0.entry.as_ref()
    }

    pub fn architecture(&self, name: &str) -> Option<(&Guest, &Architecture)> {
        self.guests.iter().find_map(|guest| Some((guest, guest.architectures.iter().find(|known| known.name == name)?)))
    }
}

impl Architecture {
    /// The instructions that an opcode may be.
    pub fn instructions(&self, opcode: i64) -> impl Iterator<Item = OpId> {
        let from = &self.opcodes[self.opcodes.partition_point(|known| known.0 < opcode)..];
        from.iter().take_while(move |known| known.0 == opcode).map(|known| known.1)
    }
}

impl Instruction {
    #[inline]
    pub fn fields<'a>(&'a self, spec: &'a Spec) -> [&'a [Body]; 3] {
        [&self.given, &spec.formats[self.format as usize].fields, &self.own]
    }

    #[inline]
    pub fn field_count(&self, spec: &Spec) -> usize {
        self.fields(spec).iter().map(|fields| fields.len()).sum()
    }
}

impl Function {
    #[inline]
    pub fn body(&self) -> &Body {
        self.body.as_ref().expect("every declared function is parsed")
    }
}
