// Buffers for dispatches, and the constants of cooperative matrices. Include shared.h first; these go among its
// bindings:
//
//     VNR_READS(0, uvec4, weights, kWeights)        // buffer number up to 6, element, name of the array, Image
//     VNR_READS_PREVIOUS(1, uvec2, state, kState)   // what the last frame left
//     VNR_WRITES(2, uvec4, detail, kDetail)
#ifndef VERNIER_TECHNIQUES_COMMON_BUFFERS_H
#define VERNIER_TECHNIQUES_COMMON_BUFFERS_H

#define VNR_FIRST_BUFFER_BINDING 24  // Metal's last is 30

// The constant_ids of a MatrixShape, for shaders that run with Variant::matrices.
#define VNR_MATRIX_M_ID 100
#define VNR_MATRIX_N_ID 101
#define VNR_MATRIX_K_ID 102
#define VNR_SUBGROUP_SIZE_ID 103

// clang-format off
#ifdef __cplusplus

#define VNR_READS(slot, Element, name, source) VNR_SAMPLED(slot, , name, source, kNearest)
#define VNR_READS_PREVIOUS(slot, Element, name, source) VNR_PREVIOUS(slot, , name, source, kNearest)
#define VNR_WRITES(slot, Element, name, source) VNR_TARGET(slot, , name, source, host_format)

#else

#define VNR_BUFFER(slot, access, Element, name) \
    layout(std430, binding = VNR_FIRST_BUFFER_BINDING + slot) restrict access buffer name##_block { Element name[]; };
#define VNR_READS(slot, Element, name, source) VNR_BUFFER(slot, readonly, Element, name)
#define VNR_READS_PREVIOUS(slot, Element, name, source) VNR_BUFFER(slot, readonly, Element, name)
#define VNR_WRITES(slot, Element, name, source) VNR_BUFFER(slot, writeonly, Element, name)

#endif
// clang-format on

#endif
