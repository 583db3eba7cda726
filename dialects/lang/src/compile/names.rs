//! The top-level names. They are collected before parsing, so that order does not matter.

use super::lexer::{Kind, Token};
use super::{Fault, Parsed};
use crate::syntax::Builtin;
use crate::tables::{Format, Function};
use crate::{RegisterFile, Semantics, Setting, Spec};
use relane_ir::{EnumDef, OpDef, OpId, RecordDef, Term, Traits, suggestion};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug)]
pub(super) enum Item {
    Op(OpId),
    Function(u16),
    Const(u16),
    Enum(u16),
    Record(u16),
    Registers(u16),
    Builtin(Builtin),
}

#[derive(Default)]
pub(super) struct Names {
    items: FxHashMap<String, Item>,
    /// Instructions and formats cannot be called, so their names hide nothing.
    pub instructions: FxHashMap<String, OpId>,
    pub formats: FxHashMap<String, u16>,
    /// The names of the methods of all operands.
    pub methods: FxHashSet<String>,
    /// Ops that have an id but are not declared yet.
    reserved: FxHashMap<String, OpId>,
}

impl Names {
    pub fn of(spec: &mut Spec, pinned: &[&str]) -> Self {
        let mut names = Self::default();
        for (op, id) in spec.registry.ops.iter().zip(0..) {
            if op.traits.has(Traits::INSTRUCTION) {
                names.instructions.insert(op.name.clone(), OpId(id));
            } else {
                names.items.insert(op.name.clone(), Item::Op(OpId(id)));
            }
        }
        let functions = spec.functions.iter().zip(0..);
        names.items.extend(
            functions.map(|(f, id)| (f.name.clone(), if f.is_const { Item::Const(id) } else { Item::Function(id) })),
        );
        names.items.extend(spec.registry.enums.iter().zip(0..).map(|(def, id)| (def.name.clone(), Item::Enum(id))));
        names.items.extend(spec.registry.records.iter().zip(0..).map(|(def, id)| (def.name.clone(), Item::Record(id))));
        names
            .items
            .extend(spec.register_files.iter().zip(0..).map(|(def, id)| (def.name.clone(), Item::Registers(id))));
        names
            .items
            .extend(Builtin::ALL.iter().map(|&(builtin, name, _)| (format!("gpu.{name}"), Item::Builtin(builtin))));
        names.formats.extend(spec.formats.iter().zip(0..).map(|(format, id)| (format.name.clone(), id)));
        names
            .methods
            .extend(spec.methods.iter().flatten().map(|&(name, _)| spec.registry.symbols[name as usize].clone()));
        names.reserved = pinned.iter().map(|&name| (name.to_owned(), new_op(spec, name))).collect();
        names
    }

    /// Gives an id to each item of a file, in each of its dialects, and gives those.
    pub fn declare_file<'s>(&mut self, spec: &mut Spec, tokens: &[Token<'s>]) -> Parsed<Vec<&'s str>> {
        let dialects =
            header(tokens).ok_or_else(|| Fault::new("a spec starts with `dialect NAME;`", tokens[0].span))?;
        for (at, depth) in item_starts(tokens) {
            let (keyword, name) = (tokens[at].text, &tokens[at + 1]);
            match depth {
                0 if keyword == "setting" => declare_setting(spec, &tokens[at + 1..])?,
                0 => {
                    for dialect in &dialects {
                        self.declare(spec, keyword, format!("{dialect}.{}", name.text), name)?;
                    }
                }
                _ if keyword == "fn" => drop(self.methods.insert(name.text.to_owned())),
                _ => {}
            }
        }
        Ok(dialects)
    }

    fn declare(&mut self, spec: &mut Spec, keyword: &str, name: String, token: &Token) -> Parsed<()> {
        let taken = || Fault::new(format!("`{name}` is already defined"), token.span);
        let item = match keyword {
            "op" | "instruction" => {
                if self.instructions.contains_key(&name) && keyword == "op" {
                    return Err(taken());
                }
                let op = self.reserved.remove(&name).unwrap_or_else(|| new_op(spec, &name));
                if keyword == "instruction" {
                    let is_op = matches!(self.items.get(&name), Some(Item::Op(_)));
                    return if self.instructions.insert(name.clone(), op).is_some() || is_op {
                        Err(taken())
                    } else {
                        Ok(())
                    };
                }
                Item::Op(op)
            }
            "format" => {
                let format = push(&mut spec.formats, Format { name: name.clone(), ..Format::default() });
                return self.formats.insert(name.clone(), format).map_or(Ok(()), |_| Err(taken()));
            }
            "fn" => {
                Item::Function(push(&mut spec.functions, Function { name: name.clone(), ..Function::default() }.into()))
            }
            "const" => Item::Const(push(
                &mut spec.functions,
                Function { name: name.clone(), is_const: true, ..Function::default() }.into(),
            )),
            "enum" => Item::Enum(push(&mut spec.registry.enums, EnumDef { name: name.clone(), members: Vec::new() })),
            "operand" => {
                spec.methods.push(Vec::new());
                Item::Record(push(&mut spec.registry.records, RecordDef { name: name.clone(), fields: 0 }))
            }
            "registers" => {
                Item::Registers(push(&mut spec.register_files, RegisterFile { name: name.clone(), first: 0, count: 0 }))
            }
            _ => return Ok(()),
        };
        self.items.insert(name.clone(), item).map_or(Ok(()), |_| Err(taken()))
    }

    pub fn exact(&self, dialect: &str, name: &str) -> Option<Item> {
        self.items.get(&format!("{dialect}.{name}")).copied()
    }

    pub fn visible(&self, dialect: &str, name: &str) -> Option<Item> {
        self.exact(dialect, name).or_else(|| self.exact("gpu", name))
    }

    /// A hint for a name that was not found.
    pub fn suggest<'a>(&'a self, dialect: &str, name: &str, locals: impl Iterator<Item = &'a str>) -> String {
        let qualified = self.items.keys().filter_map(|key| key.split_once('.'));
        let visible = qualified.filter(|&(owner, _)| owner == dialect || owner == "gpu").map(|(_, name)| name);
        suggestion(name, visible.chain(locals))
    }
}

/// The names in `dialect A, B;`.
fn header<'s>(tokens: &[Token<'s>]) -> Option<Vec<&'s str>> {
    let end = tokens.iter().position(|token| token.text == ";").filter(|_| tokens[0].text == "dialect")?;
    let names = tokens[1..end].split(|token| token.text == ",");
    names.map(|name| if let [Token { kind: Kind::Word, text, .. }] = name { Some(*text) } else { None }).collect()
}

/// The words that follow `;`, `{` or `}` and come before another word, each with its depth in brackets.
/// Those at depth 0 start the items.
pub(super) fn item_starts<'a>(tokens: &'a [Token]) -> impl Iterator<Item = (usize, usize)> + 'a {
    let mut depth = 0usize;
    tokens.windows(3).enumerate().filter_map(move |(at, window)| {
        match window[0].text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        let starts =
            matches!(window[0].text, ";" | "{" | "}") && window[1].kind == Kind::Word && window[2].kind == Kind::Word;
        starts.then_some((at + 1, depth))
    })
}

fn declare_setting(spec: &mut Spec, tokens: &[Token]) -> Parsed<()> {
    let name: String = tokens.iter().take(3).map(|token| token.text).collect();
    if !name.starts_with("host.") && !name.starts_with("kernel.") {
        return Err(Fault::new("a setting's name starts with `host.` or `kernel.`", tokens[0].span));
    }
    if spec.settings.iter().any(|setting| setting.name == name) {
        return Err(Fault::new(format!("`{name}` is already defined"), tokens[0].span));
    }
    spec.settings.push(Setting { name, default: Term::Unit });
    Ok(())
}

fn new_op(spec: &mut Spec, name: &str) -> OpId {
    spec.semantics.push(Semantics::default().into());
    OpId(push(&mut spec.registry.ops, OpDef { name: name.to_owned(), ..OpDef::default() }))
}

pub(super) fn push<T>(table: &mut Vec<T>, item: T) -> u16 {
    table.push(item);
    (table.len() - 1) as u16
}
