// The code object around a test. Each option of the run is a symbol here.
.text
.globl test
.p2align 8
.type test,@function
test:
// The test's code.
s_endpgm

.rodata
.p2align 6
.amdhsa_kernel test
    .amdhsa_next_free_vgpr 256
    .amdhsa_next_free_sgpr 96
    .amdhsa_group_segment_fixed_size shared_bytes
    .amdhsa_private_segment_fixed_size local_bytes
    .amdhsa_user_sgpr_private_segment_buffer 1
    .amdhsa_user_sgpr_dispatch_ptr 1
    .amdhsa_user_sgpr_queue_ptr 1
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_user_sgpr_private_segment_size 1
    .amdhsa_system_sgpr_workgroup_id_x 1
    .amdhsa_system_sgpr_workgroup_info 1
    .amdhsa_system_sgpr_private_segment_wavefront_offset 1
    .amdhsa_float_round_mode_32 float_mode & 3
    .amdhsa_float_round_mode_16_64 (float_mode >> 2) & 3
    .amdhsa_float_denorm_mode_32 (float_mode >> 4) & 3
    .amdhsa_float_denorm_mode_16_64 float_mode >> 6
    .amdhsa_ieee_mode ieee
    .amdhsa_dx10_clamp dx10_clamp
    // On RDNA: .amdhsa_fp16_overflow fp16_overflow
    // On RDNA: .amdhsa_wavefront_size32 (64 - wave) / 32
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: test
    .symbol: test.kd
    .kernarg_segment_size: 64
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 96
    .vgpr_count: 256
    .max_flat_workgroup_size: 1024
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer }
      - { .offset: 8, .size: 8, .value_kind: by_value }
      - { .offset: 16, .size: 8, .value_kind: global_buffer }
      - { .offset: 24, .size: 4, .value_kind: hidden_block_count_x }
      - { .offset: 28, .size: 2, .value_kind: hidden_group_size_x }
      - { .offset: 30, .size: 2, .value_kind: hidden_group_size_y }
      - { .offset: 32, .size: 8, .value_kind: hidden_global_offset_x }
      - { .offset: 40, .size: 2, .value_kind: hidden_grid_dims }
      - { .offset: 44, .size: 4, .value_kind: hidden_private_base }
      - { .offset: 48, .size: 4, .value_kind: hidden_shared_base }
...
.end_amdgpu_metadata
