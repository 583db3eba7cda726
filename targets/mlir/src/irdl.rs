//! Our dialects in IRDL, so that MLIR can parse and verify our text.

use crate::{MlirError, library};
use relane_ir::{
    AttributeKind, Class, Constraint, OpDef, ParamKind, Primitive, Registry, ResultType, Scalar, Type, print_type,
    spelled,
};
use std::collections::BTreeMap;

/// The types and attributes that belong to no dialect of a spec, with their parameters.
const COMMON: [(&str, &str, &[&str]); 6] = [
    ("type", "matrix", &["shape", "role"]),
    ("type", "pointer", &["pointee", "storage"]),
    ("attribute", "member", &["owner", "name"]),
    ("attribute", "symbol", &["name"]),
    ("attribute", "float", &["bits"]),
    ("attribute", "op", &["name"]),
];

/// Every dialect of the registry. MLIR has loaded the text.
pub fn irdl(registry: &Registry) -> Result<String, MlirError> {
    let mut dialects = BTreeMap::<String, String>::new();
    let mut add = |name: &str, kind: &str, definition: Definition| {
        let name = spelled(name);
        let (dialect, name) = name.split_once('.').unwrap_or_default();
        *dialects.entry(dialect.to_owned()).or_default() +=
            &format!("  irdl.{kind} @{name} {{\n{}  }}\n", definition.text);
    };
    for (kind, name, parameters) in COMMON {
        add(&format!("relane.{name}"), kind, Definition::of_anything(parameters.iter().map(ToString::to_string)));
    }
    for record in &registry.records {
        add(
            &record.name,
            "attribute",
            Definition::of_anything((0..record.fields).map(|index| format!("field{index}"))),
        );
    }
    // These are printed as the ops of `scf`.
    let is_structure =
        |op: &&OpDef| matches!(op.primitive, Some(Primitive::Branch | Primitive::Repeat | Primitive::Yield));
    for op in registry.ops.iter().filter(|op| !is_structure(op)) {
        add(&op.name, "operation", Definition::of_op(registry, op));
    }
    let text: String = dialects.iter().map(|(name, items)| format!("irdl.dialect @{name} {{\n{items}}}\n")).collect();
    let refused = || MlirError::Invalid("MLIR cannot load the dialects".to_owned());
    library::with_module(&text, "", |module| {
        melior::utility::load_irdl_dialects(module).then_some(()).ok_or_else(refused)
    })?;
    Ok(text)
}

/// The body of one item. A constraint stands for one type or attribute, wherever it is used.
#[derive(Default)]
struct Definition {
    text: String,
    constraints: usize,
}

/// IRDL allows fewer names than a spec does, and an operand's is only for readers.
fn operand_name(name: &str, position: usize) -> String {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'));
    if name.split('_').all(is_word) { name.to_owned() } else { format!("operand_{position}") }
}

impl Definition {
    fn of_anything(names: impl Iterator<Item = String>) -> Self {
        let mut definition = Self::default();
        let parameters = Vec::from_iter(names.map(|name| format!("{name}: {}", definition.constraint("any"))));
        definition.list("parameters(", &parameters, ")");
        definition
    }

    fn of_op(registry: &Registry, op: &OpDef) -> Self {
        let mut body = Self::default();
        let variables = Vec::from_iter(op.variables.iter().map(|&class| body.class(class)));
        let (mut operands, mut attributes, mut stated_type) = (Vec::new(), Vec::new(), None);
        for (param, name) in op.params.iter().map(|param| (param, &param.name)) {
            let operand = operand_name(name, operands.len());
            match param.kind {
                ParamKind::Operand(wanted) => operands.push(format!("{operand}: {}", body.operand(wanted, &variables))),
                ParamKind::Operands(wanted) => {
                    operands.push(format!("{operand}: variadic {}", body.operand(wanted, &variables)));
                }
                // IRDL has no optional attributes, and lets an op have more than it declares.
                ParamKind::Attribute { default: Some(_), .. } => {}
                ParamKind::Attribute { kind, shift, .. } => {
                    let constraint = body.attribute(registry, kind);
                    attributes.push(format!("\"{name}\" = {constraint}"));
                    stated_type = stated_type.or((op.result == ResultType::Attribute(shift)).then_some(constraint));
                }
                ParamKind::Field => attributes.push(format!("\"{name}\" = {}", body.constraint("any"))),
            }
        }
        let is_variadic = op.params.iter().any(|param| matches!(param.kind, ParamKind::Operands(_)));
        if op.traits.has(relane_ir::Traits::INSTRUCTION) {
            attributes.push(format!("\"relane.size\" = {}", body.constraint("base \"#builtin.integer\"")));
        } else if op.is_effect() && !is_variadic {
            operands.push(format!("enabled_lanes: optional {}", body.exact(Type::BOOL)));
        }
        let result = match op.result {
            _ if op.primitive == Some(Primitive::Constant) => {
                attributes.push(format!("\"value\" = {}", body.constraint("any")));
                Some(body.class(Class::Scalar))
            }
            ResultType::Unit => None,
            ResultType::Exact(ty) => Some(body.exact(ty)),
            ResultType::Variable(index) => Some(variables[index as usize].clone()),
            ResultType::ElementOf(_) => Some(body.class(Class::Scalar)),
            ResultType::VectorOf(_) => Some(body.class(Class::Vector)),
            ResultType::PointeeOf(_) | ResultType::Attribute(_) => stated_type.or_else(|| Some(body.class(Class::Any))),
        };
        body.list("operands(", &operands, ")");
        body.list("attributes {", &attributes, "}");
        body.list("results(", &Vec::from_iter(result.map(|result| format!("outcome: {result}"))), ")");
        body
    }

    fn constraint(&mut self, text: &str) -> String {
        self.constraints += 1;
        self.text += &format!("    %{} = irdl.{text}\n", self.constraints);
        format!("%{}", self.constraints)
    }

    fn list(&mut self, open: &str, items: &[String], close: &str) {
        if !items.is_empty() {
            self.text += &format!("    irdl.{open}{}{close}\n", items.join(", "));
        }
    }

    fn exact(&mut self, ty: Type) -> String {
        self.constraint(&format!("is {}", print_type(ty)))
    }

    fn one_of(&mut self, choices: impl Iterator<Item = String>) -> String {
        let choices = Vec::from_iter(choices.map(|choice| self.constraint(&format!("is {choice}"))));
        self.constraint(&format!("any_of({})", choices.join(", ")))
    }

    fn class(&mut self, class: Class) -> String {
        match class {
            Class::Any => self.constraint("any"),
            Class::Vector => self.constraint("base \"!builtin.vector\""),
            Class::Matrix | Class::Pointer => self.constraint(&format!("base @relane::@{}", class.name())),
            _ => self.one_of(Scalar::ALL.map(Type::of).into_iter().filter(|&ty| class.admits(ty)).map(print_type)),
        }
    }

    fn operand(&mut self, wanted: Constraint, variables: &[String]) -> String {
        match wanted {
            Constraint::Exact(ty) => self.exact(ty),
            Constraint::Class(class) => self.class(class),
            Constraint::Variable(index) => variables[index as usize].clone(),
        }
    }

    fn attribute(&mut self, registry: &Registry, kind: AttributeKind) -> String {
        match kind {
            AttributeKind::Bool => self.one_of([false, true].into_iter().map(|value| value.to_string())),
            AttributeKind::Int { .. } => self.constraint("base \"#builtin.integer\""),
            AttributeKind::Type => self.constraint("any"),
            AttributeKind::Enum(owner) => {
                let members = registry.enums[owner as usize].members.iter();
                self.one_of(members.map(|member| format!("\"{}\"", registry.symbols[member.symbol as usize])))
            }
        }
    }
}
