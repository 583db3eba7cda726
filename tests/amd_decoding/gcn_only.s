// A line for each instruction of gfx700 that RDNA lacks or spells otherwise. Its compares are derived from RDNA's.
buffer_wbinvl1
buffer_wbinvl1_vol
s_cbranch_g_fork s[0:1], s[2:3]
s_cbranch_i_fork s[0:1], 4
s_cbranch_join s0
s_dcache_inv_vol
v_add_i32 v0, vcc, v1, v2
v_addc_u32 v0, vcc, v1, v2, vcc
v_ashr_i32 v0, v1, v2
v_ashr_i64 v[0:1], v[2:3], v4
v_cvt_pkaccum_u8_f32 v0, v1, v2
v_exp_legacy_f32 v0, v1
v_log_clamp_f32 v0, v1
v_log_legacy_f32 v0, v1
v_lshl_b32 v0, v1, v2
v_lshl_b64 v[0:1], v[2:3], v4
v_lshr_b32 v0, v1, v2
v_lshr_b64 v[0:1], v[2:3], v4
v_max_legacy_f32 v0, v1, v2
v_min_legacy_f32 v0, v1, v2
v_rcp_clamp_f32 v0, v1
v_rcp_clamp_f64 v[0:1], v[2:3]
v_rcp_legacy_f32 v0, v1
v_rsq_clamp_f32 v0, v1
v_rsq_clamp_f64 v[0:1], v[2:3]
v_rsq_legacy_f32 v0, v1
v_sub_i32 v0, vcc, v1, v2
v_subb_u32 v0, vcc, v1, v2, vcc
v_subbrev_u32 v0, vcc, v1, v2, vcc
v_subrev_i32 v0, vcc, v1, v2
