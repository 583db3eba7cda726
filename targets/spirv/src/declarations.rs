//! Everything in a module but its function: ids, types, constants, capabilities and decorations.

use crate::section::Section;
use relane_ir::{Role, Scalar, Shape, Type};
use relane_lang::{Settings, Spec};
use rspirv::spirv::{Capability, Decoration, Op, Scope, StorageClass, Word};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub(crate) struct Declarations<'a> {
    spec: &'a Spec,
    host: &'a Settings,
    pub imports: Section,
    pub annotations: Section,
    /// Types, constants and variables.
    pub globals: Section,
    pub capabilities: BTreeSet<Capability>,
    pub extensions: BTreeSet<String>,
    /// The scalar types that were declared.
    pub scalars: BTreeSet<Scalar>,
    pub next_id: Word,
    /// The narrow integers that the host lacks, each with its setting.
    missing: Vec<(Scalar, &'static str)>,
    /// The types that are known by their instruction.
    unique: FxHashMap<(Op, Vec<Word>), Word>,
    types: FxHashMap<Type, Word>,
    /// By type and bits. An undefined value has none.
    constants: FxHashMap<(Word, Option<u64>), Word>,
}

impl<'a> Declarations<'a> {
    pub fn new(spec: &'a Spec, host: &'a Settings) -> Self {
        let capabilities =
            [Capability::Shader, Capability::VulkanMemoryModel, Capability::PhysicalStorageBufferAddresses].into();
        let (imports, annotations, globals, extensions, scalars, types, constants, unique) = Default::default();
        let mut missing = vec![(Scalar::U8, "host.int8"), (Scalar::U16, "host.int16")];
        missing.retain(|(_, setting)| !host.flag(spec, setting));
        Self {
            spec,
            host,
            imports,
            annotations,
            globals,
            capabilities,
            extensions,
            scalars,
            next_id: 1,
            missing,
            unique,
            types,
            constants,
        }
    }

    pub fn offers(&self, setting: &str) -> bool {
        self.host.flag(self.spec, setting)
    }

    pub fn id(&mut self) -> Word {
        self.next_id += 1;
        self.next_id - 1
    }

    /// Declares a type, a constant or a variable.
    pub fn global(&mut self, op: Op, ty: Option<Word>, operands: &[Word]) -> Word {
        let id = self.id();
        self.globals.push(op, [ty.as_slice(), &[id], operands]);
        id
    }

    pub fn annotate(&mut self, op: Op, operands: &[Word]) {
        self.annotations.push(op, [operands]);
    }

    pub fn decorate(&mut self, id: Word, decoration: Decoration, values: &[Word]) {
        self.annotations.push(Op::Decorate, [&[id, decoration as Word], values]);
    }

    pub fn require(&mut self, capability: Capability, extension: Option<&str>) {
        self.capabilities.insert(capability);
        self.extensions.extend(extension.map(str::to_owned));
    }

    /// A float that the host cannot compute with is only moved about, so an integer holds it.
    fn held_as(&self, ty: Type) -> Scalar {
        match ty.scalar() {
            Scalar::BF16 => Scalar::U16,
            Scalar::F16 if !self.offers("host.float16") => Scalar::U16,
            Scalar::F64 if !self.offers("host.float64") => Scalar::U64,
            scalar => scalar,
        }
    }

    /// The setting without which a word must carry this narrow type, if the host lacks it.
    pub fn widened_for(&self, ty: Type) -> Option<&'static str> {
        self.missing.iter().find(|&&(scalar, _)| scalar == self.held_as(ty)).map(|&(_, setting)| setting)
    }

    pub fn carrier(&self, ty: Type) -> Type {
        Type::new(if self.widened_for(ty).is_some() { Scalar::U32 } else { self.held_as(ty) }, ty.shape())
    }

    /// Declares a type unless it is there.
    pub fn unique(&mut self, op: Op, operands: &[Word]) -> Word {
        let key = (op, operands.to_vec());
        let id = self.unique.get(&key).copied().unwrap_or_else(|| self.global(op, None, operands));
        self.unique.insert(key, id);
        id
    }

    pub fn pair(&mut self, member: Word) -> Word {
        self.unique(Op::TypeStruct, &[member; 2])
    }

    pub fn signed_word(&mut self) -> Word {
        self.unique(Op::TypeInt, &[32, 1])
    }

    pub fn ty(&mut self, ty: Type) -> Word {
        if let Some(&id) = self.types.get(&ty) {
            return id;
        }
        let carrier = self.carrier(ty);
        let id = if carrier == ty { self.declare_type(ty) } else { self.ty(carrier) };
        self.types.insert(ty, id);
        id
    }

    fn declare_type(&mut self, ty: Type) -> Word {
        match ty.shape() {
            Shape::Unit => self.global(Op::TypeVoid, None, &[]),
            Shape::Scalar => self.declare_scalar(ty.scalar()),
            Shape::Vector(count) => {
                let element = self.ty(ty.element());
                self.unique(Op::TypeVector, &[element, count.into()])
            }
            Shape::Matrix { rows, columns, role } => {
                self.require(Capability::CooperativeMatrixKHR, Some("SPV_KHR_cooperative_matrix"));
                let usage = Role::ALL.iter().position(|&known| known == role).unwrap_or(0) as u32;
                let [scope, rows, columns, usage] =
                    [Scope::Subgroup as u32, rows.into(), columns.into(), usage].map(|word| self.word(word));
                let element = self.ty(ty.element());
                self.global(Op::TypeCooperativeMatrixKHR, None, &[element, scope, rows, columns, usage])
            }
            Shape::Pointer { storage, .. } => {
                use Capability::*;
                match (StorageClass::from_u32(storage.into()), ty.scalar().width()) {
                    (Some(StorageClass::PhysicalStorageBuffer), 8) => self.require(StorageBuffer8BitAccess, None),
                    (Some(StorageClass::PhysicalStorageBuffer), 16) => self.require(StorageBuffer16BitAccess, None),
                    (Some(StorageClass::Workgroup), 8) => {
                        self.require(WorkgroupMemoryExplicitLayout8BitAccessKHR, None)
                    }
                    (Some(StorageClass::Workgroup), 16) => {
                        self.require(WorkgroupMemoryExplicitLayout16BitAccessKHR, None)
                    }
                    _ => {}
                }
                let pointee = self.ty(ty.pointee());
                self.global(Op::TypePointer, None, &[storage.into(), pointee])
            }
        }
    }

    fn declare_scalar(&mut self, scalar: Scalar) -> Word {
        self.scalars.insert(scalar);
        let capability = match scalar {
            Scalar::Bool => return self.global(Op::TypeBool, None, &[]),
            Scalar::U8 => Capability::Int8,
            Scalar::U16 | Scalar::BF16 => Capability::Int16,
            Scalar::U64 => Capability::Int64,
            Scalar::F16 => Capability::Float16,
            Scalar::F64 => Capability::Float64,
            Scalar::U32 | Scalar::F32 => Capability::Shader,
        };
        self.require(capability, None);
        match scalar.is_float() {
            true => self.global(Op::TypeFloat, None, &[scalar.width()]),
            false => self.global(Op::TypeInt, None, &[scalar.width(), 0]),
        }
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Word {
        let type_id = self.ty(ty);
        if let Some(&id) = self.constants.get(&(type_id, Some(bits))) {
            return id;
        }
        let id = match (ty.width(), bits) {
            (1, 0) => self.global(Op::ConstantFalse, Some(type_id), &[]),
            (1, _) => self.global(Op::ConstantTrue, Some(type_id), &[]),
            (64, _) => self.global(Op::Constant, Some(type_id), &[bits as Word, (bits >> 32) as Word]),
            _ => self.global(Op::Constant, Some(type_id), &[bits as Word]),
        };
        self.constants.insert((type_id, Some(bits)), id);
        id
    }

    pub fn undefined(&mut self, ty: Type) -> Word {
        let type_id = self.ty(ty);
        // Even an unspecified narrow value leaves the rest of its word zero.
        let (op, key) = match self.widened_for(ty) {
            Some(_) if ty.is_scalar() => return self.constant(ty, 0),
            Some(_) => (Op::ConstantNull, Some(0)),
            None => (Op::Undef, None),
        };
        let id = self.constants.get(&(type_id, key)).copied().unwrap_or_else(|| self.global(op, Some(type_id), &[]));
        self.constants.insert((type_id, key), id);
        id
    }

    pub fn word(&mut self, value: u32) -> Word {
        self.constant(Type::U32, value.into())
    }
}
