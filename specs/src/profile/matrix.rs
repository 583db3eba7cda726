//! What a profile says of cooperative matrices.

use crate::document::{DocumentError, Item, Table};
use relane_ir::{Role, Scalar, Shape, Term, Type};
use std::collections::BTreeSet;
use std::fmt;

/// A multiply of an `m` by `k` matrix and a `k` by `n` one that a subgroup can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MatrixMultiply {
    pub m: u8,
    pub n: u8,
    pub k: u8,
    pub factor: Scalar,
    pub sum: Scalar,
    pub a_signed: bool,
    pub b_signed: bool,
}

/// Where a matrix's elements lie among the lanes of a subgroup. Positions are `[row, column]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatrixLayout {
    pub matrix: Type,
    /// What each bit of the lane's index adds to a position.
    pub lanes: Vec<[u32; 2]>,
    /// The position of each of lane 0's elements.
    pub elements: Vec<[u32; 2]>,
}

impl MatrixMultiply {
    /// The types of `a`, `b` and `sum`.
    pub fn matrices(&self) -> [Type; 3] {
        let matrix = |scalar, rows, columns, role| Type::new(scalar, Shape::Matrix { rows, columns, role });
        [
            matrix(self.factor, self.m, self.k, Role::A),
            matrix(self.factor, self.k, self.n, Role::B),
            matrix(self.sum, self.m, self.n, Role::Sum),
        ]
    }

    pub(super) fn read(item: &Item) -> Result<Self, DocumentError> {
        let table = item.table_of(&["m", "n", "k", "factor", "sum", "a_signed", "b_signed"])?;
        let multiply = Self {
            m: read_extent(&table, "m")?,
            n: read_extent(&table, "n")?,
            k: read_extent(&table, "k")?,
            factor: read_scalar(&table, "factor")?,
            sum: read_scalar(&table, "sum")?,
            a_signed: table.optional("a_signed", Item::boolean)?.unwrap_or(false),
            b_signed: table.optional("b_signed", Item::boolean)?.unwrap_or(false),
        };
        if multiply.factor.is_float() != multiply.sum.is_float() {
            return Err(item.error("`factor` and `sum` must both be floats or both be integers"));
        }
        if multiply.factor.is_float() && (multiply.a_signed || multiply.b_signed) {
            return Err(item.error("only integer factors can be `a_signed` or `b_signed`"));
        }
        Ok(multiply)
    }

    pub(super) fn to_term(self) -> Term {
        let extents = [self.m, self.n, self.k].map(|extent| Term::Int(extent.into()));
        let types = [self.factor, self.sum].map(|scalar| Term::Type(Type::of(scalar)));
        Term::list(extents.into_iter().chain(types).chain([self.a_signed.into(), self.b_signed.into()]))
    }
}

/// As a profile writes it.
impl fmt::Display for MatrixMultiply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { m, n, k, factor, sum, a_signed, b_signed } = self;
        write!(f, "{{ m = {m}, n = {n}, k = {k}, factor = {:?}, sum = {:?}", factor.name(), sum.name())?;
        if !factor.is_float() {
            write!(f, ", a_signed = {a_signed}, b_signed = {b_signed}")?;
        }
        write!(f, " }}")
    }
}

impl MatrixLayout {
    /// The position of every element of every lane, lane by lane.
    pub fn positions(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..1u32 << self.lanes.len()).flat_map(move |lane| {
            self.elements.iter().map(move |&first| {
                let steps = self.lanes.iter().enumerate().filter(|(bit, _)| lane >> bit & 1 != 0);
                steps.fold(first, |[row, column], (_, [down, right])| [row + down, column + right])
            })
        })
    }

    /// Whether each element of the matrix lies in exactly one place.
    pub fn covers_matrix(&self) -> bool {
        let Shape::Matrix { rows, columns, .. } = self.matrix.shape() else { return false };
        let mut unseen: BTreeSet<_> =
            (0..rows.into()).flat_map(|row| (0..columns.into()).map(move |column| [row, column])).collect();
        self.positions().all(|position| unseen.remove(&position)) && unseen.is_empty()
    }

    pub(super) fn read(item: &Item, subgroup_size: u32) -> Result<Self, DocumentError> {
        let table = item.table_of(&["element", "rows", "columns", "role", "lanes", "elements"])?;
        let (rows, columns) = (read_extent(&table, "rows")?, read_extent(&table, "columns")?);
        let role = table.require("role")?.choice(Role::ALL.map(|role| (role.name(), role)))?;
        let positions = |key| -> Result<Vec<_>, DocumentError> {
            let position = |item: &Item| {
                let [row, column] = item.pair()?;
                Ok([row.integer(0..=u32::from(rows) - 1)?, column.integer(0..=u32::from(columns) - 1)?])
            };
            table.require(key)?.list()?.iter().map(position).collect()
        };
        let matrix = Type::new(read_scalar(&table, "element")?, Shape::Matrix { rows, columns, role });
        let layout = Self { matrix, lanes: positions("lanes")?, elements: positions("elements")? };
        let bits = subgroup_size.ilog2();
        if layout.lanes.len() != bits as usize {
            return Err(table
                .require("lanes")?
                .must_be(format!("a list of {bits} where subgroup_size is {subgroup_size}")));
        }
        if !layout.covers_matrix() {
            return Err(item.error(format!("`lanes` and `elements` must reach each element of {matrix} once")));
        }
        Ok(layout)
    }

    pub(super) fn to_toml(&self) -> String {
        let Self { matrix, lanes, elements } = self;
        let mut text = format!("element = {:?}\n", matrix.scalar().name());
        if let Shape::Matrix { rows, columns, role } = matrix.shape() {
            text += &format!("rows = {rows}\ncolumns = {columns}\nrole = {:?}\n", role.name());
        }
        text + &format!("lanes = {lanes:?}\nelements = {elements:?}")
    }

    pub(super) fn to_term(&self) -> Term {
        let list = |positions: &[[u32; 2]]| Term::list(positions.iter().map(|pair| Term::list(pair.map(Term::from))));
        Term::list([Term::Type(self.matrix), list(&self.lanes), list(&self.elements)])
    }
}

fn read_extent(table: &Table, key: &str) -> Result<u8, DocumentError> {
    table.require(key)?.integer(1..=u8::MAX)
}

fn read_scalar(table: &Table, key: &str) -> Result<Scalar, DocumentError> {
    let numbers = Scalar::ALL.into_iter().filter(|&scalar| scalar != Scalar::Bool);
    table.require(key)?.choice(numbers.map(|scalar| (scalar.name(), scalar)))
}
