/* The C interface of relane. Generated from tools/c/src; do not edit.
 *
 * - A function that can fail gives NULL, or an error that the caller frees. Its results are then NULL or unchanged.
 * - Each handle has a `_free`, which accepts NULL. Handles may be freed in any order.
 * - Threads may share any handle that they take as `const`.
 * - A pointer is valid or NULL. One that a handle lends lasts until the handle is changed or freed.
 * - A struct with a `size` starts as zeros, with `size` set to its `sizeof`. Later releases may add fields.
 * - Text is UTF-8, and ends with a zero.
 */

#ifndef RELANE_H
#define RELANE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RELANE_PAGE_BYTES 16384
#define RELANE_FAULT_BYTES 4096

// The numbers in a view, a sampler and a descriptor. Later releases may add to each kind.
enum {
  RELANE_SHAPE_NONE = 0,
  RELANE_SHAPE_LINE = 1,
  RELANE_SHAPE_PLANE = 2,
  RELANE_SHAPE_VOLUME = 3,
  RELANE_SHAPE_CUBE = 4,
  RELANE_SHAPE_LINE_ARRAY = 5,
  RELANE_SHAPE_PLANE_ARRAY = 6,
  RELANE_SHAPE_CUBE_ARRAY = 7,
  RELANE_SHAPE_MULTISAMPLE = 8,
  RELANE_SHAPE_MULTISAMPLE_ARRAY = 9,
  RELANE_SHAPE_LINEAR = 10,
  RELANE_CLASS_FLOAT = 0,
  RELANE_CLASS_UINT = 1,
  RELANE_CLASS_SINT = 2,
  RELANE_SWIZZLE_R = 0,
  RELANE_SWIZZLE_G = 1,
  RELANE_SWIZZLE_B = 2,
  RELANE_SWIZZLE_A = 3,
  RELANE_SWIZZLE_ZERO = 4,
  RELANE_SWIZZLE_ONE = 5,
  RELANE_LAYOUT_NONE = 0,
  RELANE_LAYOUT_R8 = 1,
  RELANE_LAYOUT_R8G8 = 2,
  RELANE_LAYOUT_R8G8B8A8 = 3,
  RELANE_LAYOUT_R16 = 4,
  RELANE_LAYOUT_R16G16 = 5,
  RELANE_LAYOUT_R16G16B16A16 = 6,
  RELANE_LAYOUT_R32 = 7,
  RELANE_LAYOUT_R32G32 = 8,
  RELANE_LAYOUT_R32G32B32 = 9,
  RELANE_LAYOUT_R32G32B32A32 = 10,
  RELANE_LAYOUT_R11G11B10 = 11,
  RELANE_LAYOUT_R10G11B11 = 12,
  RELANE_LAYOUT_R10G10B10A2 = 13,
  RELANE_LAYOUT_R2G10B10A10 = 14,
  RELANE_LAYOUT_R5G6B5 = 15,
  RELANE_LAYOUT_R5G5B6 = 16,
  RELANE_LAYOUT_R5G5B5A1 = 17,
  RELANE_LAYOUT_R1G5B5A5 = 18,
  RELANE_LAYOUT_R4G4B4A4 = 19,
  RELANE_LAYOUT_R4G4 = 20,
  RELANE_LAYOUT_R9G9B9E5 = 21,
  RELANE_LAYOUT_D24S8 = 22,
  RELANE_LAYOUT_S8D24 = 23,
  RELANE_LAYOUT_D32S8 = 24,
  RELANE_LAYOUT_GB_GR = 25,
  RELANE_LAYOUT_BG_RG = 26,
  RELANE_LAYOUT_BC1 = 27,
  RELANE_LAYOUT_BC2 = 28,
  RELANE_LAYOUT_BC3 = 29,
  RELANE_LAYOUT_BC4 = 30,
  RELANE_LAYOUT_BC5 = 31,
  RELANE_LAYOUT_BC6_UNSIGNED = 32,
  RELANE_LAYOUT_BC6_SIGNED = 33,
  RELANE_LAYOUT_BC7 = 34,
  RELANE_NUMERIC_UNORM = 0,
  RELANE_NUMERIC_SNORM = 1,
  RELANE_NUMERIC_USCALED = 2,
  RELANE_NUMERIC_SSCALED = 3,
  RELANE_NUMERIC_UINT = 4,
  RELANE_NUMERIC_SINT = 5,
  RELANE_NUMERIC_FLOAT = 6,
  RELANE_NUMERIC_SRGB = 7,
  RELANE_NUMERIC_SNORM_NO_ZERO = 8,
  RELANE_NUMERIC_BIASED_NORM = 9,
  RELANE_NUMERIC_BIASED_NORM_NO_ZERO = 10,
  RELANE_NUMERIC_BIASED_INT = 11,
  RELANE_NUMERIC_BIASED_SCALED = 12,
  RELANE_FILTER_NEAREST = 0,
  RELANE_FILTER_LINEAR = 1,
  RELANE_MIP_NONE = 0,
  RELANE_MIP_NEAREST = 1,
  RELANE_MIP_LINEAR = 2,
  RELANE_WRAP_REPEAT = 0,
  RELANE_WRAP_MIRROR = 1,
  RELANE_WRAP_EDGE = 2,
  RELANE_WRAP_BORDER = 3,
  RELANE_WRAP_MIRROR_EDGE = 4,
  RELANE_WRAP_MIRROR_BORDER = 5,
  RELANE_WRAP_HALF_BORDER = 6,
  RELANE_WRAP_MIRROR_HALF_BORDER = 7,
  RELANE_TEST_NEVER = 0,
  RELANE_TEST_LESS = 1,
  RELANE_TEST_EQUAL = 2,
  RELANE_TEST_LESS_OR_EQUAL = 3,
  RELANE_TEST_GREATER = 4,
  RELANE_TEST_NOT_EQUAL = 5,
  RELANE_TEST_GREATER_OR_EQUAL = 6,
  RELANE_TEST_ALWAYS = 7,
  RELANE_BORDER_TRANSPARENT_BLACK = 0,
  RELANE_BORDER_OPAQUE_BLACK = 1,
  RELANE_BORDER_OPAQUE_WHITE = 2,
  RELANE_BORDER_CUSTOM = 3,
  RELANE_REDUCTION_AVERAGE = 0,
  RELANE_REDUCTION_MIN = 1,
  RELANE_REDUCTION_MAX = 2,
};

// What a binding holds.
enum RelaneDescriptorKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It takes normalised coordinates.
  RELANE_DESCRIPTOR_KIND_SAMPLER = 0,
  // With the resource's levels, layers, format and swizzle.
  RELANE_DESCRIPTOR_KIND_SAMPLED_IMAGE = 1,
  // The code converts its texels.
  RELANE_DESCRIPTOR_KIND_STORAGE_IMAGE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum RelaneDescriptorKind RelaneDescriptorKind;
#else
typedef uint32_t RelaneDescriptorKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What translation may give up.
enum RelaneAccuracy
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // NaN payloads and signs, `f32` denormals, and the order and rounding of a matrix multiply's sums.
  RELANE_ACCURACY_DEFAULT = 0,
  // Nothing.
  RELANE_ACCURACY_EXACT = 1,
  // Also signed zeros, contraction, and results for infinities and NaNs.
  RELANE_ACCURACY_FAST = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum RelaneAccuracy RelaneAccuracy;
#else
typedef uint32_t RelaneAccuracy;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Bytes that the caller passes on. One that is empty is not needed.
enum RelaneBlock
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Vulkan's push constants, or Metal's buffer 0.
  RELANE_BLOCK_CONSTANTS = 0,
  // A buffer for the arguments that do not fit there.
  RELANE_BLOCK_ARGUMENTS = 1,
  // A buffer with the code's constants and variables. It is filled once, and launches may change it.
  RELANE_BLOCK_DATA = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum RelaneBlock RelaneBlock;
#else
typedef uint32_t RelaneBlock;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What is at fault.
enum RelaneErrorKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // An option, a state or an argument has a value that it cannot have.
  RELANE_ERROR_KIND_ARGUMENT = 1,
  // A file or a stored object is damaged, foreign, or of a later release.
  RELANE_ERROR_KIND_FILE = 2,
  // The code has something that relane or the host cannot do, or goes beyond a limit.
  RELANE_ERROR_KIND_REFUSED = 3,
  // A descriptor cannot be read, or does not fit.
  RELANE_ERROR_KIND_MEMORY = 4,
  // A plan or a key was made for other rules, options or code. Analyse or resolve again.
  RELANE_ERROR_KIND_STALE = 5,
  // A bug in relane. The translator can still be used.
  RELANE_ERROR_KIND_INTERNAL = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum RelaneErrorKind RelaneErrorKind;
#else
typedef uint32_t RelaneErrorKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The part of a pipeline that bare code is.
enum RelaneStage
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A kernel.
  RELANE_STAGE_COMPUTE = 0,
  // AMD's only.
  RELANE_STAGE_VERTEX = 1,
  // AMD's only.
  RELANE_STAGE_PIXEL = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum RelaneStage RelaneStage;
#else
typedef uint32_t RelaneStage;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Something that a shader's code does not say of itself. Each takes one word and is 0 by default, unless noted.
enum RelaneState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Compute: the threads in a workgroup, along one to three axes. Without it, they are specialisation constants.
  RELANE_STATE_BLOCK = 1,
  // Compute: shared memory beyond what a container declares. It counts only with `Block`.
  RELANE_STATE_SHARED_BYTES = 2,
  // A container's kernel: the offset of each argument that is a pointer aligned to 256 bytes.
  RELANE_STATE_ALIGNED_ARGUMENTS = 3,
  // The most entries in a table of descriptors that the code indexes; at most and by default 1,024.
  RELANE_STATE_TABLE_ENTRIES = 4,
  // Bare code: the lanes in a wave. It is 64 by default, and 32 on NVIDIA's chips.
  RELANE_STATE_WAVE = 16,
  // Bare code: how many words of user data it has. NVIDIA's has four for each constant bank: the halves of its
  // guest address, its size, and a zero.
  RELANE_STATE_USER_WORDS = 17,
  // Bare compute code: how many of the workgroup's x, y and z follow the user data.
  RELANE_STATE_GROUP_IDS = 18,
  // Bare code: the low byte of MODE, 192 by default.
  RELANE_STATE_FLOAT_MODE = 19,
  // Bare code: a flag of MODE.
  RELANE_STATE_IEEE = 20,
  // Bare code: a flag of MODE, 1 by default.
  RELANE_STATE_DX10_CLAMP = 21,
  // Bare code: a flag of MODE.
  RELANE_STATE_FP16_OVERFLOW = 22,
  // Bare code: each thread's private memory.
  RELANE_STATE_LOCAL_BYTES = 23,
  // Vertex: VGPR_COMP_CNT, 3 by default.
  RELANE_STATE_VGPR_COMP_CNT = 32,
  // Vertex: VGT_INSTANCE_STEP_RATE_0 and _1, both 1 by default.
  RELANE_STATE_STEP_RATES = 33,
  // Vertex: PA_CL_VS_OUT_CNTL.
  RELANE_STATE_PA_CL_VS_OUT_CNTL = 34,
  // Vertex: 1 for a primitive shader.
  RELANE_STATE_NGG = 35,
  // Pixel: SPI_PS_INPUT_ENA.
  RELANE_STATE_SPI_PS_INPUT_ENA = 48,
  // Pixel: SPI_PS_INPUT_ADDR, the same by default.
  RELANE_STATE_SPI_PS_INPUT_ADDR = 49,
  // Pixel: SPI_PS_INPUT_CNTL of up to 32 attributes. The vertex stage needs them too if any has FP16_INTERP_MODE.
  RELANE_STATE_SPI_PS_INPUT_CNTL = 50,
  // Pixel: SPI_BARYC_CNTL.
  RELANE_STATE_SPI_BARYC_CNTL = 51,
  // Pixel: SPI_SHADER_COL_FORMAT.
  RELANE_STATE_SPI_SHADER_COL_FORMAT = 52,
  // Pixel: CB_SHADER_MASK, all ones by default.
  RELANE_STATE_CB_SHADER_MASK = 53,
  // Pixel: SPI_SHADER_Z_FORMAT.
  RELANE_STATE_SPI_SHADER_Z_FORMAT = 54,
  // Pixel: DB_SHADER_CONTROL.
  RELANE_STATE_DB_SHADER_CONTROL = 55,
  // Pixel: a `class` for each of up to eight targets. The others hold floats.
  RELANE_STATE_TARGET_CLASSES = 56,
  // Pixel: 1 to shade each sample. By default, it is so if an input at the sample is enabled.
  RELANE_STATE_PER_SAMPLE = 57,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum RelaneState RelaneState;
#else
typedef uint32_t RelaneState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The language of a module.
enum RelaneTarget
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // For Vulkan 1.2 or later.
  RELANE_TARGET_SPIRV = 0,
  // For Metal 3.1 or later.
  RELANE_TARGET_MSL = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum RelaneTarget RelaneTarget;
#else
typedef uint32_t RelaneTarget;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Bytes that the caller owns.
typedef struct RelaneBytes RelaneBytes;

// Why something was refused.
typedef struct RelaneError RelaneError;

// Equal keys give the same module. A key names its plan, and so the code, the options and the rules, and holds those
// bits of the descriptors that the module depends on: no address, and no size.
typedef struct RelaneKey RelaneKey;

// SPIR-V or MSL with one entry point.
typedef struct RelaneModule RelaneModule;

// Where the host has each page of the guest's 48-bit address space.
//
// An access is looked up by its first byte, so two neighbouring pages that it may span must be neighbours on the host.
typedef struct RelanePageTable RelanePageTable;

// Where a shader's descriptors come from. Threads may share it.
typedef struct RelanePlan RelanePlan;

// A launch's descriptors, and its key. Keep one for each thread, and use it for every plan.
typedef struct RelaneResolution RelaneResolution;

// Machine code and its `State`.
typedef struct RelaneShader RelaneShader;

// The rules, a host and an accuracy. Threads may share it.
//
// Its work runs on a stack of its own, so the caller's may be small.
typedef struct RelaneTranslator RelaneTranslator;

// Zeros give portable SPIR-V, with no cache.
typedef struct RelaneOptions {
  size_t size;
  // A `RelaneTarget`.
  uint32_t target;
  // A `RelaneAccuracy`.
  uint32_t accuracy;
  // A built-in profile's name, or the text of a profile such as `relane probe` writes.
  const char *profile;
  // More relaxations, with commas between them.
  const char *allow;
  // A folder for plans and modules, which any number of processes and releases may share.
  const char *cache;
  // Where SPIR-V has its images and samplers: in `set`, or in a pixel module in `pixel_set`.
  uint32_t set;
  uint32_t pixel_set;
  uint32_t first_binding;
  // Refuses a shader that grows to more ops than this, at up to 550 bytes for each. 0 stands for 1,048,576.
  uint32_t most_ops;
} RelaneOptions;

// Some levels and layers of an image, and how their texels are read. `numbers` says what its bytes stand for.
typedef struct RelaneImageView {
  // Where the guest has the whole image.
  uint64_t address;
  // A `shape`.
  uint8_t shape;
  // A `class`, which follows from `numeric`.
  uint8_t class_;
  // A `swizzle` for each channel.
  uint8_t swizzle[4];
  // A `layout`.
  uint8_t layout;
  // A `numeric`.
  uint8_t numeric;
  // Of the whole image, at level 0.
  uint32_t extent[3];
  uint32_t first_level;
  uint32_t levels;
  uint32_t first_layer;
  // Six for each cube.
  uint32_t layers;
  uint32_t samples;
  // In 256ths of a level of the whole image.
  uint32_t min_lod;
  // As the guest's descriptor states them.
  uint32_t pitch;
  uint32_t tiling;
} RelaneImageView;

// How an image is filtered. `numbers` says what its bytes stand for.
typedef struct RelaneSampler {
  // The code divides such coordinates by the image's size, so the host's sampler takes normalised ones.
  bool unnormalised;
  // A `filter` each.
  uint8_t magnify;
  uint8_t minify;
  // A `mip`.
  uint8_t mip;
  // A `wrap` for each axis.
  uint8_t wraps[3];
  // A `test`, for the uses that compare.
  uint8_t test;
  // A `border`.
  uint8_t border;
  // The logarithm of the greatest ratio.
  uint8_t anisotropy;
  // A `reduction`.
  uint8_t reduction;
  // A filter stays within one face of a cube.
  bool keeps_to_face;
  // These three are in 256ths of a level.
  uint16_t min_lod;
  uint16_t max_lod;
  int32_t bias;
  // Of a custom border.
  uint32_t colour[4];
} RelaneSampler;

// Callbacks for reading descriptors. Each says whether it could, which is an error only if the shader needs the words.
// They run on the caller's thread and stack, and must not throw. Any may be NULL, and so may the whole.
typedef struct RelaneMemory {
  size_t size;
  void *context;
  // Fills `count` words from a guest address on.
  bool (*read)(void *context, uint64_t address, uint32_t *words, size_t count);
  // The view that the low 20 bits of an NVIDIA handle stand for.
  bool (*image)(void *context, uint32_t index, struct RelaneImageView *view);
  // The sampler that its upper 12 bits stand for.
  bool (*sampler)(void *context, uint32_t index, struct RelaneSampler *sampler);
} RelaneMemory;

// Guest memory that a shader may read or write.
typedef struct RelaneGuestRange {
  // Its first byte.
  uint64_t address;
  // How far the code may reach from there.
  uint64_t bytes;
  // It is one of several among which the kernel chooses, so the guest may have left its descriptor invalid.
  bool is_candidate;
} RelaneGuestRange;

// One binding. A resource has several if the code uses it in several ways.
typedef struct RelaneDescriptor {
  // Which of the resolution's images or samplers it takes.
  uint32_t resource;
  // Always 0 in MSL.
  uint32_t set;
  // In MSL, the index of the first texture or sampler.
  uint32_t binding;
  // Its elements.
  uint32_t count;
  // What it is.
  RelaneDescriptorKind kind;
  // The `shape` of an image's view. A `linear` one is a texel buffer.
  uint8_t shape;
  // The `class` of a sampled image. A sampler with `uint` must have nearest filters and an integer border.
  uint8_t texel_class;
  // A storage image has the unsigned format of this size whose channels are widest.
  uint8_t texel_bytes;
  // A storage image has this one of the resource's levels, and no swizzle.
  uint8_t level;
  // A sampler has its comparison enabled, and an image needs a depth format.
  bool compares;
  // The code may store to it.
  bool is_written;
} RelaneDescriptor;

// One dispatch, or one stage of a draw. Addresses are the host's, and are ignored where a module needs no such buffer.
typedef struct RelaneLaunch {
  size_t size;
  // As for `relane_resolve`.
  const uint8_t *user_data;
  size_t user_data_size;
  // Where the host has each of the resolution's buffers.
  const uint64_t *buffers;
  size_t buffer_count;
  // The workgroups.
  uint32_t grid[3];
  // The guest's threads in each.
  uint32_t block[3];
  // Shared memory beyond what a container declares.
  uint32_t shared_bytes;
  // Of `RELANE_BLOCK_ARGUMENTS`.
  uint64_t arguments_address;
  // Of `RELANE_BLOCK_DATA`, aligned to 256.
  uint64_t data_address;
  // Of `relane_module_spill_bytes` bytes.
  uint64_t spill_address;
  // Of a page table's bytes and of a fault buffer, both aligned to 16.
  uint64_t page_table_address;
  uint64_t faults_address;
} RelaneLaunch;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// A `RelaneErrorKind`, or 0 for NULL.
uint32_t relane_error_kind(const struct RelaneError *error);

// The cause, for people to read.
const char *relane_error_message(const struct RelaneError *error);

// Where the instruction at fault lies, if there is one. For bare code, it counts from the first byte.
bool relane_error_code_offset(const struct RelaneError *error, uint32_t *offset);

// Where the guest memory at fault lies, if there is any.
bool relane_error_guest_address(const struct RelaneError *error, uint64_t *address);

void relane_error_free(struct RelaneError *error);

// NULL if there are none.
const uint8_t *relane_bytes_data(const struct RelaneBytes *bytes, size_t *size);

void relane_bytes_free(struct RelaneBytes *bytes);

// Code with no container, which starts at its first byte. `architecture` is a name such as "gfx700", "gfx1013",
// "gfx1030" or "sm_86", and `stage` a `RelaneStage`. The code is copied.
struct RelaneError *relane_shader_bare(const uint8_t *code,
                                       size_t size,
                                       const char *architecture,
                                       uint32_t stage,
                                       struct RelaneShader **shader);

// A kernel of a cubin, a code object, a fat binary, an offload bundle, or a host library that holds those. `name` may
// be NULL if there is only one. `architecture` chooses among an archive's, and may be NULL.
struct RelaneError *relane_shader_kernel(const uint8_t *file,
                                         size_t size,
                                         const char *name,
                                         const char *architecture,
                                         struct RelaneShader **shader);

// `state` is a `RelaneState`.
struct RelaneError *relane_shader_set(struct RelaneShader *shader, uint32_t state, const uint32_t *words, size_t count);

void relane_shader_free(struct RelaneShader *shader);

// "0.1.0", for instance.
const char *relane_version(void);

// `options` may be NULL.
struct RelaneError *relane_translator_new(const struct RelaneOptions *options, struct RelaneTranslator **translator);

void relane_translator_free(struct RelaneTranslator *translator);

// Once for a shader: finds where its descriptors come from. `user_data` and `memory` are read only for the fetch
// shader that a vertex shader may call.
struct RelaneError *relane_analyse(const struct RelaneTranslator *translator,
                                   const struct RelaneShader *shader,
                                   const uint8_t *user_data,
                                   size_t size,
                                   const struct RelaneMemory *memory,
                                   struct RelanePlan **plan);

// Opens what `relane_plan_save` gave. If other rules or options made it, its shader is analysed again.
struct RelaneError *relane_plan_load(const struct RelaneTranslator *translator,
                                     const uint8_t *bytes,
                                     size_t size,
                                     struct RelanePlan **plan);

// Once for a key: makes its module.
struct RelaneError *relane_emit(const struct RelaneTranslator *translator,
                                const struct RelanePlan *plan,
                                const struct RelaneKey *key,
                                struct RelaneModule **module);

// One file with the shader, the options, and what is read for it, which `relane translate` replays. It is made even
// if the shader cannot be translated, so it is what a bug report attaches.
struct RelaneError *relane_bundle(const struct RelaneTranslator *translator,
                                  const struct RelaneShader *shader,
                                  const uint8_t *user_data,
                                  size_t size,
                                  const struct RelaneMemory *memory,
                                  struct RelaneBytes **file);

// Whether a launch needs a page table and a fault buffer.
bool relane_plan_uses_pages(const struct RelanePlan *plan);

// For `relane_plan_load`. The bytes include the shader.
struct RelaneError *relane_plan_save(const struct RelanePlan *plan, struct RelaneBytes **bytes);

void relane_plan_free(struct RelanePlan *plan);

// Keep one for each thread, and use it for every plan.
struct RelaneResolution *relane_resolution_new(void);

// For each launch: reads its descriptors. `user_data` is the words of bare code, or a kernel's argument bytes.
//
// It allocates only to report an error, or when it needs more room than the resolution has ever had. The error is
// stale if a vertex shader now calls another fetch shader.
struct RelaneError *relane_resolve(const struct RelanePlan *plan,
                                   const uint8_t *user_data,
                                   size_t size,
                                   const struct RelaneMemory *memory,
                                   struct RelaneResolution *resolution);

// Which module the launch needs. It is lent.
const struct RelaneKey *relane_resolution_key(const struct RelaneResolution *resolution);

// The guest memory that the host must provide.
const struct RelaneGuestRange *relane_resolution_buffers(const struct RelaneResolution *resolution, size_t *count);

// What to bind to an element of a descriptor, given its `resource`.
bool relane_resolution_image(const struct RelaneResolution *resolution,
                             uint32_t resource,
                             uint32_t element,
                             struct RelaneImageView *view);

// The same for a sampler.
bool relane_resolution_sampler(const struct RelaneResolution *resolution,
                               uint32_t resource,
                               uint32_t element,
                               struct RelaneSampler *sampler);

void relane_resolution_free(struct RelaneResolution *resolution);

// For a map of the caller's own. Keys are equal just if these are.
const uint32_t *relane_key_words(const struct RelaneKey *key, size_t *count);

// A key that outlasts its resolution's next use, such as for another thread to emit.
struct RelaneKey *relane_key_copy(const struct RelaneKey *key);

// For `relane_key_load`.
struct RelaneError *relane_key_save(const struct RelaneKey *key, struct RelaneBytes **bytes);

// A key of other rules opens too, but equals none of today's, and `relane_emit` refuses it as stale.
struct RelaneError *relane_key_load(const uint8_t *bytes, size_t size, struct RelaneKey **key);

// Not for one that a resolution lends.
void relane_key_free(struct RelaneKey *key);

// Its words, or NULL if it is not SPIR-V.
const uint32_t *relane_module_spirv(const struct RelaneModule *module, size_t *count);

// Its source, or NULL if it is not MSL.
const char *relane_module_msl(const struct RelaneModule *module);

// The name for the pipeline.
const char *relane_module_entry_point(const struct RelaneModule *module);

// All that `relane translate --reflection` writes: also the features that it needs, a stage's inputs and outputs, and
// what was given up. Later releases may add keys.
const char *relane_module_reflection_json(const struct RelaneModule *module);

// The size of its workgroup, all along x. If it is 0, `RELANE_STATE_BLOCK` was not given: specialisation constants 0 to
// 2 then take the guest's block, and 3 the shared memory that the launch adds.
uint32_t relane_module_invocations(const struct RelaneModule *module);

// Unless it is 0, the pipeline must have full subgroups of this size.
uint32_t relane_module_subgroup_size(const struct RelaneModule *module);

// The size of `RELANE_BLOCK_CONSTANTS`, and where it starts among the push constants.
uint32_t relane_module_constant_bytes(const struct RelaneModule *module, uint32_t *offset);

// Its images and samplers.
const struct RelaneDescriptor *relane_module_descriptors(const struct RelaneModule *module, size_t *count);

// What a `RelaneBlock` holds for a launch. Its size does not depend on the launch's addresses.
struct RelaneError *relane_module_block(const struct RelaneModule *module,
                                        uint32_t block,
                                        const struct RelaneResolution *resolution,
                                        const struct RelaneLaunch *launch,
                                        struct RelaneBytes **bytes);

// The size of a buffer that stands in for shared memory which the host lacks, or 0. Its contents do not matter.
struct RelaneError *relane_module_spill_bytes(const struct RelaneModule *module,
                                              const struct RelaneLaunch *launch,
                                              uint64_t *bytes);

// For MSL, the threads in a threadgroup, all along x, and the length of threadgroup memory 0.
struct RelaneError *relane_module_metal_threadgroup(const struct RelaneModule *module,
                                                    const struct RelaneLaunch *launch,
                                                    uint32_t *threads,
                                                    uint32_t *bytes);

void relane_module_free(struct RelaneModule *module);

// No page is present. A page has `RELANE_PAGE_BYTES`.
struct RelanePageTable *relane_page_table_new(void);

// Says where the host has the first byte of the page with a guest address: at a multiple of 16, or nowhere if 0.
void relane_page_table_map(struct RelanePageTable *table, uint64_t guest, uint64_t host);

// What the host's buffer must hold.
const uint8_t *relane_page_table_bytes(const struct RelanePageTable *table, size_t *size);

void relane_page_table_free(struct RelanePageTable *table);

// One of the guest addresses that a launch found absent. The buffer has `RELANE_FAULT_BYTES`, and was zeros before it.
bool relane_page_fault(const uint8_t *buffer, size_t index, uint64_t *address);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* RELANE_H */
