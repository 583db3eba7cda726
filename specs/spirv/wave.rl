// Subgroup operations.
dialect spv;

op group_ballot(condition: bool, const t: type) -> t convergent cost 2
    prints ("GroupNonUniformBallot", scope_id(.wave), condition)
    needs "GroupNonUniformBallot"
    means pack(for word in 0..4 { if 32 * word < kernel.wave_size { ballot(condition, word) } else { u32(0) } });

op group_shuffle(value: u32, lane: u32) -> u32 convergent cost 2
    prints ("GroupNonUniformShuffle", scope_id(.wave), value, lane)
    needs "GroupNonUniformShuffle"
    means shuffle(value, lane);

const REDUCE = 0;

op group_reduce(value: u32, const reduction: Reduction) -> u32 convergent cost 4
    prints ("GroupNonUniform" ++ match reduction {
        .add => "IAdd", .and => "BitwiseAnd", .or => "BitwiseOr", .xor => "BitwiseXor",
        .umin => "UMin", .umax => "UMax", .smin => "SMin", .smax => "SMax",
    }, scope_id(.wave), REDUCE, value)
    needs "GroupNonUniformArithmetic"
    means subgroup_reduce(value, reduction);

lower ballot: ballot(condition, word) => group_ballot(condition, vector(u32, 4))[word];
lower shuffle: shuffle(value, lane) => group_shuffle(value, lane);
lower subgroup_reduce: subgroup_reduce(value, reduction) => group_reduce(value, reduction);
