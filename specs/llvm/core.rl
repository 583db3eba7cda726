// LLVM IR for a CPU. `specs/native` has its arithmetic.
//
// `prints` gives the name of an instruction or an intrinsic, which is followed by the op's operands. It works on a
// vector with an element for each lane, or on a scalar where all lanes agree. A name that starts with `@` is one of the
// forms that `targets/llvm` builds for a whole wave. In a list, details follow the name.
dialect llvm;

spell choose = "select";
spell cast = "bitcast";
spell construct = "@pack";
spell component = ("@extract", index);

spell iadd = "add";
spell isub = "sub";
spell imul = "mul";
spell divide = "udiv";
spell modulo = "urem";
spell bit_and = "and";
spell bit_or = "or";
spell bit_xor = "xor";
spell shift_left = "shl";
spell shift_right = "lshr";
spell shift_signed = "ashr";
spell equal = "icmp eq";
spell under = "icmp ult";
spell less = "icmp slt";
spell widen = "zext";
spell widen_signed = "sext";
spell narrow = "trunc";
spell bit_count = "llvm.ctpop";
spell bit_reverse = "llvm.bitreverse";
spell zeros_above = ("llvm.ctlz", "i1 false");
spell unsigned_min = "llvm.umin";
spell unsigned_max = "llvm.umax";
spell signed_min = "llvm.smin";
spell signed_max = "llvm.smax";

spell float_add = "fadd";
spell float_mul = "fmul";
spell float_fma = "llvm.fma";
spell float_div = "fdiv";
spell root = "llvm.sqrt";
spell rounded_root = "llvm.sqrt";
spell float_negate = "fneg";
spell float_abs = "llvm.fabs";
spell float_equal = "fcmp oeq";
spell float_less = "fcmp olt";
spell float_at_most = "fcmp ole";
spell float_widen = "fpext";
spell float_narrow = "fptrunc";
spell from_signed = "sitofp";
spell from_unsigned = "uitofp";
spell to_signed = "fptosi";
spell to_unsigned = "fptoui";
spell whole_number = "llvm." ++ match round { .nearest => "roundeven", .down => "floor", .up => "ceil", _ => "trunc" };
