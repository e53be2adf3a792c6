// The start of every shader of `neural`. Its form is fp32, or fp16 with VNR_HALF_FLOAT16, or that with NEURAL_MATRICES
// or NEURAL_INT8.

#ifdef NEURAL_MATRICES
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#pragma use_vulkan_memory_model
#endif
#ifdef NEURAL_INT8
#extension GL_EXT_spirv_intrinsics : require
#endif

// clang-format off
#include "techniques/temporal/prelude.glsl"
#include "techniques/common/buffers.h"
#include "techniques/neural/network.h"
#include "techniques/neural/tiles.h"
#include "techniques/neural/interface.h"
// clang-format on

// The value of history's sharp kernel one texel from its centre.
const float kSideTap = 0.2;

// Between the passes. A boost runs from -2 to 2 in ten bits.
const float kNoBoost = 511.0 / 1023.0;
const float kBoostScale = kNoBoost / 2.0;

// The fp32 form also keeps halves in memory.
#ifdef VNR_HALF_FLOAT16
#define pack_pair packFloat2x16
#define unpack_pair unpackFloat2x16
#else
#define pack_pair packHalf2x16
#define unpack_pair unpackHalf2x16
#endif

half4 unpack_four(uvec2 pairs) { return to_half4(unpack_pair(pairs.x), unpack_pair(pairs.y)); }
uvec2 pack_four(vec4 values) { return uvec2(packHalf2x16(values.xy), packHalf2x16(values.zw)); }

int this_thread() { return int(gl_LocalInvocationIndex); }

// The item of this number, in rows of `width`.
ivec2 in_rows_of(int width, int number) { return ivec2(uint(number) % uint(width), uint(number) / uint(width)); }

bool is_within(ivec2 position, ivec2 size) { return all(lessThan(uvec2(position), uvec2(size))); }

// Where a cell or a block begins in one of the buffers between the passes.
int buffer_word(ivec2 position, ivec2 size, int words) { return (position.y * size.x + position.x) * words; }

// In the output's rectangle.
ivec2 stored_pixel(ivec2 index) {
    return rotated_pixel(ivec2(index.x, grid.first_row + grid.row_step * index.y), geometry.display_size);
}

// In the display-size images, which all lie as history does.
ivec2 texel_of(ivec2 index) { return stored_pixel(index) + geometry.history_offset; }
