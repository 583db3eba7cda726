// MLIR's upstream dialects. `specs/native` has the ops of `arith` and `math`, and this file their spelling.
//
// `prints` gives an op in MLIR's own syntax without its results, or a list of statements that ends with one. In a text,
// a value and a type read as MLIR writes them, and `$name` is a value of the op's own.
dialect mlir;

fn unary(name, x) = "{name} {x} : {type_of(x)}";
fn binary(name, a, b) = "{name} {a}, {b} : {type_of(a)}";
fn changed(name, x, t) = "{name} {x} : {type_of(x)} to {t}";
fn word(name, number) = "${name} = arith.constant {number} : i32";

spell choose = "arith.select {condition}, {yes}, {no} : {type_of(yes)}";
spell cast = changed("arith.bitcast", x, t);
spell construct = "vector.from_elements {items[0]}{for item in items[1..count(items)] { ", {item}" }} : "
    ++ "{vector(type_of(items[0]), count(items))}";
spell component = "vector.extract {items}[{index}] : {element(items)} from {type_of(items)}";

spell iadd = binary("arith.addi", a, b);
spell isub = binary("arith.subi", a, b);
spell imul = binary("arith.muli", a, b);
spell divide = binary("arith.divui", a, b);
spell modulo = binary("arith.remui", a, b);
spell bit_and = binary("arith.andi", a, b);
spell bit_or = binary("arith.ori", a, b);
spell bit_xor = binary("arith.xori", a, b);
spell shift_left = binary("arith.shli", a, n);
spell shift_right = binary("arith.shrui", a, n);
spell shift_signed = binary("arith.shrsi", a, n);
spell equal = binary("arith.cmpi eq,", a, b);
spell under = binary("arith.cmpi ult,", a, b);
spell less = binary("arith.cmpi slt,", a, b);
spell widen = changed("arith.extui", x, t);
spell widen_signed = changed("arith.extsi", x, t);
spell narrow = changed("arith.trunci", x, t);
spell bit_count = unary("math.ctpop", x);
spell bit_reverse = "llvm.intr.bitreverse({x}) : (i32) -> i32";
spell zeros_above = unary("math.ctlz", x);
spell unsigned_min = binary("arith.minui", a, b);
spell unsigned_max = binary("arith.maxui", a, b);
spell signed_min = binary("arith.minsi", a, b);
spell signed_max = binary("arith.maxsi", a, b);

spell float_add = binary("arith.addf", a, b);
spell float_mul = binary("arith.mulf", a, b);
spell float_fma = binary("math.fma {a},", b, c);
spell float_div = binary("arith.divf", a, b);
spell root = unary("math.sqrt", x);
spell rounded_root = unary("math.sqrt", x);
spell float_negate = unary("arith.negf", x);
spell float_abs = unary("math.absf", x);
spell float_equal = binary("arith.cmpf oeq,", a, b);
spell float_less = binary("arith.cmpf olt,", a, b);
spell float_at_most = binary("arith.cmpf ole,", a, b);
spell float_widen = changed("arith.extf", x, t);
spell float_narrow = changed("arith.truncf", x, t);
spell from_signed = changed("arith.sitofp", x, t);
spell from_unsigned = changed("arith.uitofp", x, t);
spell to_signed = changed("arith.fptosi", x, t);
spell to_unsigned = changed("arith.fptoui", x, t);
spell whole_number
    = unary("math." ++ match round { .nearest => "roundeven", .down => "floor", .up => "ceil", _ => "trunc" }, x);
