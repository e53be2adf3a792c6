// Lets one file declare a technique's constants and bindings for both C++ and GLSL:
//
//     struct Constants { vec4 scale; VNR_MEDIUMP vec4 weights[8]; };  // scalars, 2- and 4-vectors, arrays of vec4
//     VNR_CONSTANTS(Constants)                                        // shaders read `constants.scale`
//
//     VNR_BINDINGS_BEGIN(kResolveBindings)
//     VNR_SAMPLED(1, mediump, color_image, kHostColor, kLinear)       // binding, precision, name, Image, filter
//     VNR_PREVIOUS(2, mediump, history_image, kHistory, kLinear)      // last frame's copy of a ping-pong image
//     VNR_OUTPUT(0, mediump, output_target)                           // target number, precision, name
//     VNR_TARGET(1, mediump, history_target, kHistory, rgb10_a2)      // ... Image, format
//     VNR_BINDINGS_END
//
// Targets are numbered from 0 without gaps. They are colour attachments in a draw and storage images in a dispatch, and
// VNR_STORE(target, pixel, value) writes either. The build defines VNR_VERTEX, VNR_FRAGMENT or VNR_COMPUTE.
#ifndef VERNIER_TECHNIQUES_COMMON_SHARED_H
#define VERNIER_TECHNIQUES_COMMON_SHARED_H

#define VNR_CONSTANTS_BINDING 0
#define VNR_FIRST_STORAGE_BINDING 12  // sampled images take the bindings between

// clang-format off
#ifdef __cplusplus

#include "core/shader_types.hpp"
#include "core/technique.hpp"

#define VNR_MEDIUMP
#define VNR_INLINE inline
#define VNR_CONSTANTS(Type) static_assert(sizeof(Type) % 16 == 0, "std140 rounds a struct up to 16 bytes");
#define VNR_BINDINGS_BEGIN(table) inline constexpr Binding table[] = {
#define VNR_BINDINGS_END };
#define VNR_SAMPLED(slot, precise_to, name, source, filtering) {slot, &(source), Access::filtering},
#define VNR_PREVIOUS(slot, precise_to, name, source, filtering) {slot, &(source), Access::filtering, true},
#define VNR_TARGET(slot, precise_to, name, source, format) {slot, &(source), Access::kTarget, false, Format::format},
#define VNR_OUTPUT(slot, precise_to, name) {slot, &kHostOutput, Access::kTarget},

#else

precision highp float;
precision highp int;

#define VNR_SWITCH(id, name, flag) layout(constant_id = id) const bool name = false;
#include "techniques/common/switches.h"

#define VNR_MEDIUMP mediump
#define VNR_INLINE
#define VNR_CONSTANTS(Type) layout(std140, binding = VNR_CONSTANTS_BINDING) uniform ConstantBlock { Type constants; };
#define VNR_BINDINGS_BEGIN(table)
#define VNR_BINDINGS_END
#define VNR_PREVIOUS(slot, precise_to, name, source, filtering) VNR_SAMPLED(slot, precise_to, name, source, filtering)

#ifdef VNR_VERTEX
#define VNR_SAMPLED(slot, precise_to, name, source, filtering)
#define VNR_TARGET(slot, precise_to, name, source, format)
#else
#define VNR_SAMPLED(slot, precise_to, name, source, filtering) layout(binding = slot) uniform precise_to sampler2D name;
#endif

#ifdef VNR_FRAGMENT
#define VNR_TARGET(slot, precise_to, name, source, format) layout(location = slot) out precise_to vec4 name;
#define VNR_STORE(target, pixel, value) target = (value)
#endif

#ifdef VNR_COMPUTE
#define VNR_TARGET(slot, precise_to, name, source, format) \
    layout(binding = VNR_FIRST_STORAGE_BINDING + slot, format) writeonly uniform precise_to image2D name;
#define VNR_STORE(target, pixel, value) imageStore(target, pixel, value)
#endif

// The build defines VNR_OUTPUT_FORMAT for each module of a compute shader that writes the host's output.
#if defined(VNR_COMPUTE) && !defined(VNR_OUTPUT_FORMAT)
#define VNR_OUTPUT(slot, precise_to, name) \
    layout(binding = VNR_FIRST_STORAGE_BINDING + slot) writeonly uniform precise_to image2D name;
#else
#define VNR_OUTPUT(slot, precise_to, name) VNR_TARGET(slot, precise_to, name, kHostOutput, VNR_OUTPUT_FORMAT)
#endif

#endif
// clang-format on

#endif
