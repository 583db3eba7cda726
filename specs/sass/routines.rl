// What the compiler's own routines compute, each under its name without the leading underscores. The name is
// trusted, as a compiler trusts that of `memcpy`. `recover-routines` puts these in their place, and gives them the terms
// of the short path's last residual, `estimate * factor + addend`, which would be zero for a perfect estimate.
dialect sass;

op cuda_sm3x_div_rn_noftz_f32_slowpath(factor: f32, addend: f32) -> f32 early means fdiv(addend, fneg(factor));
op cuda_sm20_rcp_rn_f32_slowpath(factor: f32, addend: f32) -> f32 early means fdiv(fneg(addend), factor);
op cuda_sm20_sqrt_rn_f32_slowpath(_factor: f32, addend: f32) -> f32 early means nearest_root(addend);

op cuda_sm20_div_rn_f64_full(factor: f64, addend: f64) -> f64 early means fdiv(addend, fneg(factor));
op cuda_sm20_dblrcp_rn_slowpath_v3(factor: f64, addend: f64) -> f64 early means fdiv(addend, fneg(factor));
op cuda_sm20_dsqrt_rn_f64_mediumpath_v1(_factor: f64, addend: f64) -> f64 early means nearest_root(addend);
