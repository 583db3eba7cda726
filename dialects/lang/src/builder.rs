//! A sink that appends ops to a function as they come.

use crate::{EvalError, Sink, Spec, Terms};
use relane_ir::{Function, Op, OpId, Primitive, RegionRef, Term, Type, Value, Values};

pub struct Builder<'a> {
    spec: &'a Spec,
    pub function: &'a mut Function,
    /// Where ops are appended.
    pub region: RegionRef,
    /// The guest address that they get.
    pub address: u32,
    /// The regions around the loops that are being built.
    outer: Vec<RegionRef>,
}

impl<'a> Builder<'a> {
    pub fn new(spec: &'a Spec, function: &'a mut Function) -> Self {
        Self { spec, region: function.body, function, address: 0, outer: Vec::new() }
    }

    /// Appends an op without regions, and gives its result unless `ty` is the unit type.
    #[inline]
    pub fn op(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Value]) -> Option<Value> {
        let result = (ty != Type::UNIT).then(|| self.function.new_value(ty));
        // Filling it in where it lies is faster than moving it there.
        let id = self.function.append(self.region, Op::new(op, attributes, &[], self.address));
        let op = &mut self.function[id];
        operands.iter().for_each(|&operand| op.operands.push(operand));
        result.into_iter().for_each(|result| op.results.push(result));
        result
    }

    /// Appends an op that has a result.
    pub fn value(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Value]) -> Value {
        self.op(op, ty, attributes, operands).expect("the op has a result")
    }

    /// Appends an op without attributes, whose result's type follows from its operands.
    pub fn apply(&mut self, op: OpId, operands: &[Value]) -> Value {
        let types: smallvec::SmallVec<[Type; 4]> = operands.iter().map(|&operand| self.function[operand]).collect();
        let ty = self.spec.registry[op].check(&types, 0).expect("a pass builds well-typed ops");
        self.value(op, ty, 0, operands)
    }

    /// As `apply`, for a value and a constant of its type.
    pub fn apply_with(&mut self, op: OpId, value: Value, bits: u32) -> Value {
        let constant = self.constant(self.function[value], bits.into());
        self.apply(op, &[value, constant])
    }

    pub fn read_register(&mut self, index: u16, ty: Type) -> Value {
        let op = self.spec.primitive(Primitive::ReadRegister);
        self.value(op, ty, self.spec.registry[op].attribute_word(&[index.into(), ty.to_bits()]), &[])
    }

    pub fn write_register(&mut self, index: u16, value: Value) {
        self.op(self.spec.primitive(Primitive::WriteRegister), Type::UNIT, index.into(), &[value]);
    }

    pub fn set_register(&mut self, index: u16, ty: Type, bits: u64) {
        let value = self.constant(ty, bits);
        self.write_register(index, value);
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.value(self.spec.primitive(Primitive::Constant), ty, bits, &[])
    }

    /// Zero of any type but a pointer.
    pub fn zero(&mut self, ty: Type) -> Value {
        let element = self.constant(ty.element(), 0);
        if ty.is_scalar() {
            return element;
        }
        self.value(self.spec.primitive(Primitive::Pack), ty, 0, &vec![element; ty.count() as usize])
    }

    /// A value or a constant as an operand.
    pub fn operand(&mut self, term: &Term) -> Value {
        match (term, term.ty(), term.bits()) {
            (Term::Value(_, value), ..) => Value(*value),
            (_, Some(ty), Some(bits)) => self.constant(ty, bits),
            _ => unreachable!("the evaluator emits only values and constants"),
        }
    }

    pub fn term(&self, value: Value) -> Term {
        Term::Value(self.function[value], value.0)
    }

    /// Starts a region, and gives its arguments.
    pub fn open(&mut self, arguments: impl Iterator<Item = Type>) -> Values {
        let region = self.function.new_region();
        let arguments: Values = arguments.map(|ty| self.function.new_value(ty)).collect();
        self.function[region].arguments = arguments.clone();
        self.outer.push(std::mem::replace(&mut self.region, region));
        arguments
    }

    /// Ends the region that was last opened.
    pub fn close(&mut self, yielded: &[Value]) -> RegionRef {
        self.op(self.spec.primitive(Primitive::Yield), Type::UNIT, 0, yielded);
        std::mem::replace(&mut self.region, self.outer.pop().expect("a region is open"))
    }

    pub fn empty_region(&mut self) -> RegionRef {
        self.open(std::iter::empty());
        self.close(&[])
    }

    pub fn branch(&mut self, condition: Value, sides: [RegionRef; 2]) -> Values {
        let model = Values::from_slice(self.function.yielded(sides[0]));
        self.with_regions(Primitive::Branch, &[condition], &sides, &model)
    }

    pub fn repeat(&mut self, first: &[Value], body: RegionRef) -> Values {
        self.with_regions(Primitive::Repeat, first, &[body], first)
    }

    /// The results get the types of `model`.
    fn with_regions(&mut self, op: Primitive, operands: &[Value], regions: &[RegionRef], model: &[Value]) -> Values {
        let results: Values = model.iter().map(|&value| self.function.new_value(self.function[value])).collect();
        let op = Op::new(self.spec.primitive(op), 0, operands, self.address);
        self.function.append(self.region, Op { results: results.clone(), regions: regions.into(), ..op });
        results
    }
}

impl Sink for Builder<'_> {
    fn emit(&mut self, op: OpId, ty: Type, attributes: u64, operands: &[Term]) -> Result<Term, EvalError> {
        let mut values = Values::new();
        operands.iter().for_each(|operand| values.push(self.operand(operand)));
        Ok(self.op(op, ty, attributes, &values).map_or(Term::Unit, |value| Term::Value(ty, value.0)))
    }

    fn begin_loop(&mut self, first: &[Term]) -> Result<Terms, EvalError> {
        let arguments = self.open(first.iter().filter_map(Term::ty));
        Ok(arguments.iter().map(|&argument| self.term(argument)).collect())
    }

    fn end_loop(&mut self, first: &[Term], yielded: &[Term]) -> Result<Terms, EvalError> {
        let yielded: Values = yielded.iter().map(|term| self.operand(term)).collect();
        let body = self.close(&yielded);
        let first: Values = first.iter().map(|term| self.operand(term)).collect();
        Ok(self.repeat(&first, body).iter().map(|&result| self.term(result)).collect())
    }
}
