//! The variables of images and samplers, and the operands that load them. See `specs/spirv/images.rl`.

use super::Printer;
use crate::declarations::Declarations;
use relane_ir::{Kernel, Term, Type, Value};
use relane_lang::EvalError;
use relane_shader::{Access, Descriptor, DescriptorKind, Element, Key, Texels, ViewType};
use rspirv::spirv::{Capability, Decoration, Dim, ImageFormat, Op as Spv, StorageClass, Word};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const UNIFORM: Word = StorageClass::UniformConstant as Word;

#[derive(Default)]
pub(super) struct Images {
    /// What each result of a descriptor's op stands for.
    elements: FxHashMap<Value, Element>,
    variables: BTreeMap<Key, Variable>,
}

struct Variable {
    id: Word,
    is_read: bool,
    is_written: bool,
    is_compared: bool,
}

/// An id that stands for an element, and whether lanes may differ in it.
#[derive(Clone, Copy)]
struct Chosen {
    id: Word,
    ty: Word,
    varies: bool,
}

impl Images {
    fn type_of(kind: DescriptorKind, declarations: &mut Declarations) -> Word {
        use {Capability::*, ViewType::*};
        let (view, texel, format) = match kind {
            DescriptorKind::Sampler { .. } => return declarations.unique(Spv::TypeSampler, &[]),
            DescriptorKind::SampledImage { view, texels: Texels::Float, .. } => (view, Type::F32, ImageFormat::Unknown),
            DescriptorKind::SampledImage { view, .. } => (view, Type::U32, ImageFormat::Unknown),
            DescriptorKind::StorageImage { view, texel_bytes, .. } => (view, Type::U32, unsigned_format(texel_bytes)),
        };
        let stores = format != ImageFormat::Unknown;
        let (dim, needed): (_, &[Capability]) = match (view, stores) {
            (Line | LineArray, false) => (Dim::Dim1D, &[Sampled1D]),
            (Line | LineArray, true) => (Dim::Dim1D, &[Image1D]),
            (Multisample, true) => (Dim::Dim2D, &[StorageImageMultisample]),
            (MultisampleArray, true) => (Dim::Dim2D, &[StorageImageMultisample, ImageMSArray]),
            (Plane | PlaneArray | Multisample | MultisampleArray, _) => (Dim::Dim2D, &[]),
            (Volume, _) => (Dim::Dim3D, &[]),
            (Cube, _) => (Dim::DimCube, &[]),
            (CubeArray, _) => (Dim::DimCube, &[SampledCubeArray]),
            (Buffer, false) => (Dim::DimBuffer, &[SampledBuffer]),
            (Buffer, true) => (Dim::DimBuffer, &[ImageBuffer]),
        };
        declarations.capabilities.extend(needed);
        if matches!(format, ImageFormat::R8ui | ImageFormat::R16ui | ImageFormat::Rg32ui) {
            declarations.require(StorageImageExtendedFormats, None);
        }
        let (arrayed, samples) = (view.is_arrayed().into(), view.has_samples().into());
        let operands =
            [declarations.ty(texel), dim as Word, 0, arrayed, samples, 1 + Word::from(stores), format as Word];
        declarations.unique(Spv::TypeImage, &operands)
    }

    /// The variable for an instruction to use.
    fn variable(&mut self, key: Key, user: Spv, declarations: &mut Declarations) -> Word {
        use Spv::*;
        self.variables.entry(key).or_insert_with(|| {
            let mut ty = Self::type_of(key.kind, declarations);
            if key.count > 1 {
                let length = declarations.word(key.count);
                ty = declarations.unique(TypeArray, &[ty, length]);
            }
            let pointer = declarations.unique(TypePointer, &[UNIFORM, ty]);
            let id = declarations.global(Variable, Some(pointer), &[UNIFORM]);
            self::Variable { id, is_read: false, is_written: false, is_compared: false }
        });
        let variable = self.variables.get_mut(&key).expect("it was just declared");
        variable.is_read |= matches!(user, ImageRead | ImageTexelPointer);
        variable.is_written |= matches!(user, ImageWrite | ImageTexelPointer);
        variable.is_compared |=
            matches!(user, ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod | ImageDrefGather);
        variable.id
    }

    /// Numbers the variables, and gives their ids.
    pub fn finish(self, declarations: &mut Declarations, kernel: &Kernel) -> (Vec<Word>, Vec<Descriptor>) {
        let describe = |((mut key, variable), binding): ((Key, Variable), u32)| {
            declarations.decorate(variable.id, Decoration::DescriptorSet, &[0]);
            declarations.decorate(variable.id, Decoration::Binding, &[binding]);
            if let DescriptorKind::SampledImage { compared, .. } = &mut key.kind {
                *compared = variable.is_compared;
            }
            let access = match (variable.is_read, variable.is_written) {
                (_, false) => Access::Read,
                (false, true) => Access::Write,
                (true, true) => Access::ReadWrite,
            };
            (variable.id, key.describe(kernel, binding, access))
        };
        self.variables.into_iter().zip(0..).map(describe).unzip()
    }
}

fn unsigned_format(bytes: u8) -> ImageFormat {
    match bytes {
        1 => ImageFormat::R8ui,
        2 => ImageFormat::R16ui,
        4 => ImageFormat::R32ui,
        8 => ImageFormat::Rg32ui,
        _ => ImageFormat::Rgba32ui,
    }
}

/// What it takes for lanes to choose among descriptors of a kind.
fn indexing(kind: DescriptorKind) -> [Capability; 2] {
    use {Capability::*, DescriptorKind::*, ViewType::Buffer};
    match kind {
        SampledImage { view: Buffer, .. } => {
            [UniformTexelBufferArrayDynamicIndexing, UniformTexelBufferArrayNonUniformIndexing]
        }
        StorageImage { view: Buffer, .. } => {
            [StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing]
        }
        StorageImage { .. } => [StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing],
        _ => [SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing],
    }
}

impl Printer<'_> {
    /// Notes the result of an op that names a descriptor. Its index is a position among the op's operands.
    pub(super) fn note_descriptor(&mut self, result: Value, element: Element) {
        self.images.elements.insert(result, Element { index: self.operands[element.index.index()], ..element });
    }

    /// The id of an operand of `user`, if the operand concerns images.
    pub(super) fn image_operand(&mut self, term: &Term, user: Spv) -> Result<Option<Word>, EvalError> {
        let Term::List(items) = term else {
            return Ok(self.element_of(term).map(|element| self.load_descriptor(element, user).id));
        };
        let [Term::Text(name), rest @ ..] = &items[..] else { return Ok(None) };
        let descriptor = |printer: &Self, term| {
            printer.element_of(term).ok_or_else(|| EvalError::new(format!("`{name}` takes a descriptor")))
        };
        Ok(Some(match (&**name, rest) {
            ("@sampled", [image, sampler]) => {
                let [image, sampler] = [descriptor(self, image)?, descriptor(self, sampler)?];
                let [image, sampler] = [image, sampler].map(|element| self.load_descriptor(element, user));
                let ty = self.declarations.unique(Spv::TypeSampledImage, &[image.ty]);
                self.choosing(Spv::SampledImage, ty, &[image.id, sampler.id], image.varies || sampler.varies)
            }
            ("@texel", &[ref image, Term::Value(_, at), Term::Value(_, sample)]) => {
                let image = self.descriptor_pointer(descriptor(self, image)?, Spv::ImageTexelPointer);
                let pointer = [StorageClass::Image as Word, self.declarations.ty(Type::U32)];
                let ty = self.declarations.unique(Spv::TypePointer, &pointer);
                let operands = [image.id, self.id(self.operands[at as usize]), self.id(self.operands[sample as usize])];
                self.choosing(Spv::ImageTexelPointer, ty, &operands, image.varies)
            }
            ("@offset", numbers) => self.signed_constant(numbers),
            _ => return Ok(None),
        }))
    }

    fn element_of(&self, term: &Term) -> Option<Element> {
        let Term::Value(_, position) = *term else { return None };
        self.images.elements.get(&self.operands[position as usize]).copied()
    }

    fn descriptor_pointer(&mut self, Element { key, index }: Element, user: Spv) -> Chosen {
        let variable = self.images.variable(key, user, &mut self.declarations);
        let ty = Images::type_of(key.kind, &mut self.declarations);
        if key.count == 1 {
            return Chosen { id: variable, ty, varies: false };
        }
        let varies = self.constants[index.index()].is_none();
        if varies {
            self.declarations.capabilities.extend(indexing(key.kind).into_iter().chain([Capability::ShaderNonUniform]));
        }
        let pointer = self.declarations.unique(Spv::TypePointer, &[UNIFORM, ty]);
        let operands = [variable, self.id(index)];
        Chosen { id: self.choosing(Spv::AccessChain, pointer, &operands, varies), ty, varies }
    }

    fn load_descriptor(&mut self, element: Element, user: Spv) -> Chosen {
        let pointer = self.descriptor_pointer(element, user);
        Chosen { id: self.choosing(Spv::Load, pointer.ty, &[pointer.id], pointer.varies), ..pointer }
    }

    fn choosing(&mut self, op: Spv, ty: Word, operands: &[Word], varies: bool) -> Word {
        let id = self.temporary(op, ty, operands);
        if varies {
            self.declarations.decorate(id, Decoration::NonUniform, &[]);
        }
        id
    }

    fn signed_constant(&mut self, numbers: &[Term]) -> Word {
        let (ty, declarations) = (self.declarations.signed_word(), &mut self.declarations);
        let bits = numbers.iter().map(|number| if let Term::Int(number) = *number { number as Word } else { 0 });
        let parts: Vec<_> = bits.map(|bits| declarations.global(Spv::Constant, Some(ty), &[bits])).collect();
        let [only] = parts[..] else {
            let vector = declarations.unique(Spv::TypeVector, &[ty, parts.len() as Word]);
            return declarations.global(Spv::ConstantComposite, Some(vector), &parts);
        };
        only
    }
}
