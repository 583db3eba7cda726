//! Which cooperative multiplies a device has, and where it keeps their matrices' elements.
//!
//! Each type is watched both ways. A matrix is loaded from memory and its elements are read lane by lane; another
//! is built element by element and stored. An 8-bit element cannot hold a whole position, so there are two
//! workgroups, one for each coordinate.

use super::shader::{Shader, aligned, ids};
use crate::{Device, Result};
use ash::vk::{self, ComponentTypeKHR as Component};
use half::f16;
use relane_ir::{Scalar, Shape, Type};
use relane_specs::{MatrixLayout, MatrixMultiply, Profile};
use rspirv::dr::Operand;
use rspirv::spirv::{BuiltIn, Capability, CooperativeMatrixLayout, Op, Word};
use std::collections::BTreeSet;

/// One matrix type under study. Its part of the buffer has a word for the elements that the device gives each lane,
/// and then each `Area` twice, with a word of room for each element.
struct Study {
    matrix: Type,
    rows: u32,
    columns: u32,
    lanes: u32,
    /// The first word of its part.
    start: u32,
}

#[derive(Clone, Copy)]
enum Area {
    /// A row-major matrix in which each element is its own row, or column.
    ToLoad,
    /// The elements of that matrix, lane by lane.
    Extracted,
    /// Elements lane by lane, each of which is its own lane, or index within the lane.
    ToInsert,
    /// The row-major matrix that was built from those.
    Stored,
}

/// Words, so that every area is aligned as a cooperative access needs.
const HEADER: u32 = 4;

pub fn measure(device: &Device, wanted: Option<&Profile>, profile: &mut Profile) -> Result<()> {
    let lanes = profile.subgroup_size();
    if lanes == 1 || !["float16", "int8", "narrow_storage"].iter().all(|key| profile.has(key)) {
        return Ok(());
    }
    profile.matrix_multiplies = device.instance.matrix_multiplies(&device.adapter, multiply)?;
    // lavapipe gives each lane one row. With more lanes than rows it still offers the multiply, and crashes on it.
    if device.adapter.kind == vk::PhysicalDeviceType::CPU {
        profile.matrix_multiplies.retain(|multiply| u32::from(multiply.m) == lanes);
    }
    let mut matrices: BTreeSet<_> = profile.matrix_multiplies.iter().flat_map(MatrixMultiply::matrices).collect();
    if let Some(wanted) = wanted {
        matrices.retain(|&matrix| wanted.matrix_layouts.iter().any(|layout| layout.matrix == matrix));
    }
    if matrices.is_empty() {
        return Ok(());
    }

    let mut shader = Shader::new(lanes, Some(lanes));
    shader.require(Capability::StorageBuffer8BitAccess);
    shader.require(Capability::StorageBuffer16BitAccess);
    let lane = shader.builtin(BuiltIn::SubgroupLocalInvocationId, Type::U32);
    let (coordinate, width) = (shader.workgroup(), shader.constant(lanes));
    let first = shader.op(Op::IMul, Type::U32, &[coordinate, width]);
    let holder = shader.op(Op::IAdd, Type::U32, &[first, lane]);
    let mut contents = Vec::new();
    let studies: Vec<_> = matrices.into_iter().filter_map(|matrix| Study::new(matrix, lanes, &mut contents)).collect();
    studies.iter().for_each(|study| study.perform(&mut shader, coordinate, holder));
    let contents = shader.run(device, 2, &contents)?;
    profile.matrix_layouts = studies.iter().filter_map(|study| study.layout(&contents)).collect();
    Ok(())
}

/// A multiply that signless types can express, and whose result has the type of its addend.
fn multiply(stated: &vk::CooperativeMatrixPropertiesKHR) -> Option<MatrixMultiply> {
    let scalar = |component| match component {
        Component::FLOAT16 => Some((Scalar::F16, false)),
        Component::FLOAT32 => Some((Scalar::F32, false)),
        Component::UINT8 | Component::SINT8 => Some((Scalar::U8, component == Component::SINT8)),
        Component::UINT32 | Component::SINT32 => Some((Scalar::U32, component == Component::SINT32)),
        _ => None,
    };
    let ((factor, a_signed), (other, b_signed)) = (scalar(stated.a_type)?, scalar(stated.b_type)?);
    let (sum, sum_signed) = scalar(stated.c_type)?;
    let [m, n, k] = [stated.m_size, stated.n_size, stated.k_size].map(|size| u8::try_from(size).ok());
    let usable = stated.scope == vk::ScopeKHR::SUBGROUP
        && stated.saturating_accumulation == vk::FALSE
        && stated.result_type == stated.c_type
        && factor == other
        && sum_signed == (a_signed || b_signed);
    usable.then_some(MatrixMultiply { m: m?, n: n?, k: k?, factor, sum, a_signed, b_signed })
}

impl Study {
    /// Appends the study's part to the buffer, unless the lanes cannot share the matrix evenly.
    fn new(matrix: Type, lanes: u32, contents: &mut Vec<u32>) -> Option<Self> {
        let Shape::Matrix { rows, columns, .. } = matrix.shape() else { return None };
        let study = Self { matrix, rows: rows.into(), columns: columns.into(), lanes, start: contents.len() as u32 };
        if !study.size().is_multiple_of(lanes) {
            return None;
        }
        contents.resize(study.word(Area::Stored, 1) as usize + study.size() as usize, 0);
        for coordinate in 0..2 {
            for index in 0..study.size() {
                let position = [index / study.columns, index % study.columns];
                let (word, shift) = study.packed(Area::ToLoad, coordinate, index);
                contents[word] |= study.encode(position[coordinate]) << shift;
                let holder = [index / study.per_lane(), index % study.per_lane()];
                contents[(study.word(Area::ToInsert, coordinate) + index) as usize] = holder[coordinate];
            }
        }
        Some(study)
    }

    fn size(&self) -> u32 {
        self.rows * self.columns
    }

    fn per_lane(&self) -> u32 {
        self.size() / self.lanes
    }

    /// Where an area starts.
    fn word(&self, area: Area, coordinate: usize) -> u32 {
        self.start + HEADER + (2 * area as u32 + coordinate as u32) * self.size()
    }

    /// The word and the bit at which an element of a matrix in memory lies.
    fn packed(&self, area: Area, coordinate: usize, index: u32) -> (usize, u32) {
        let bit = index * self.matrix.width();
        ((self.word(area, coordinate) + bit / 32) as usize, bit % 32)
    }

    /// The bits of a small number as an element.
    fn encode(&self, number: u32) -> u32 {
        match self.matrix.scalar() {
            Scalar::F16 => f16::from_f32(number as f32).to_bits().into(),
            Scalar::F32 => (number as f32).to_bits(),
            _ => number,
        }
    }

    /// `holder` is the lane's index among those of both workgroups.
    fn perform(&self, shader: &mut Shader, coordinate: Word, holder: Word) {
        let (element, matrix) = (self.matrix.element(), shader.ty(self.matrix));
        let (row_major, stride) = (CooperativeMatrixLayout::RowMajorKHR as u32, self.columns);
        let (row_major, stride) = (shader.constant(row_major), shader.constant(stride));
        let whole = |shader: &mut Shader, area| {
            let address = shader.address(4 * self.word(area, 0), coordinate, 4 * self.size());
            shader.pointer(address, element)
        };
        let own = |shader: &mut Shader, area, index| {
            shader.address(4 * (self.word(area, 0) + index), holder, 4 * self.per_lane())
        };

        let length = shader.op(Op::CooperativeMatrixLengthKHR, Type::U32, &[matrix]);
        let header = shader.address(4 * self.start, coordinate, 0);
        shader.store(header, Type::U32, length);

        let source = whole(shader, Area::ToLoad);
        let loaded = shader.emit(Op::CooperativeMatrixLoadKHR, Some(matrix), aligned(&[source, row_major, stride], 16));
        for index in 0..self.per_lane() {
            let value = shader.extract(element, loaded, index);
            let (address, number) = (own(shader, Area::Extracted, index), convert(shader, value, element, Type::U32));
            shader.store(address, Type::U32, number);
        }

        let mut built = None;
        for index in 0..self.per_lane() {
            let address = own(shader, Area::ToInsert, index);
            let number = shader.load(address, Type::U32);
            let value = convert(shader, number, Type::U32, element);
            built = Some(match built {
                None => shader.op(Op::CompositeConstruct, self.matrix, &[value]),
                Some(partial) => {
                    let operands = [ids(&[value, partial]), vec![Operand::LiteralBit32(index)]].concat();
                    shader.emit(Op::CompositeInsert, Some(matrix), operands)
                }
            });
        }
        let (destination, built) = (whole(shader, Area::Stored), built.expect("a lane has an element"));
        shader.emit(Op::CooperativeMatrixStoreKHR, None, aligned(&[destination, built, row_major, stride], 16));
    }

    /// The layout, if it is linear in the lane's bits and both ways agree on it.
    fn layout(&self, contents: &[u32]) -> Option<MatrixLayout> {
        let seen =
            |index: u32| [0, 1].map(|coordinate| contents[(self.word(Area::Extracted, coordinate) + index) as usize]);
        let layout = MatrixLayout {
            matrix: self.matrix,
            lanes: (0..self.lanes.ilog2()).map(|bit| seen(self.per_lane() << bit)).collect(),
            elements: (0..self.per_lane()).map(seen).collect(),
        };
        let built_agrees = |index: u32| {
            let ([row, column], holder) = (seen(index), [index / self.per_lane(), index % self.per_lane()]);
            (0..2).all(|coordinate| {
                let (word, shift) = self.packed(Area::Stored, coordinate, row * self.columns + column);
                contents[word] >> shift & self.matrix.mask() as u32 == self.encode(holder[coordinate])
            })
        };
        let sound = contents[self.start as usize] == self.per_lane()
            && (0..self.size()).map(seen).all(|[row, column]| row < self.rows && column < self.columns)
            && layout.positions().eq((0..self.size()).map(seen))
            && layout.covers_matrix()
            && (0..self.size()).all(built_agrees);
        sound.then_some(layout)
    }
}

/// Converts a small number between `u32` and an element's type.
fn convert(shader: &mut Shader, value: Word, from: Type, to: Type) -> Word {
    let op = match (from.is_float(), to.is_float()) {
        _ if from == to => return value,
        (true, _) => Op::ConvertFToU,
        (_, true) => Op::ConvertUToF,
        _ => Op::UConvert,
    };
    shader.op(op, to, &[value])
}
