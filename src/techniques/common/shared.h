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
//
// VNR_BLIT_OUTPUT is a VNR_OUTPUT that the off-screen form lacks. Guard a store to a target that some variants lack
// with their switch. The output is written with VNR_STORE_OUTPUT alone, which runs the host's hook and spares its
// alpha.
//
// In a shader built with HALF_PRECISION, half and half2 to half4 are float16_t, mediump or float, by module. Make
// values of them, literals too, with to_half and to_half2 to to_half4. VNR_MEDIUMP is mediump in the first two modules.
// In a shader built with PLAIN_FETCH, one module has VNR_PLAIN_FETCH defined, and must not gather.
#ifndef VERNIER_TECHNIQUES_COMMON_SHARED_H
#define VERNIER_TECHNIQUES_COMMON_SHARED_H

#define VNR_CONSTANTS_BINDING 0
#define VNR_FIRST_STORAGE_BINDING 16  // sampled images take the bindings between

// The constant_ids by which a module with a host's hook says what it was compiled from, and how.
#define VNR_HOOK_MARK_ID 1000
#define VNR_HOOK_FORM_ID 1001
#define VNR_HOOK_FORM_PLAIN_FETCH 4  // added to the Precision

// clang-format off
#ifdef __cplusplus

#include "core/shader_types.hpp"
#include "core/technique.hpp"

#define VNR_MEDIUMP
#define VNR_INLINE inline
#define VNR_CONSTANTS(Type) static_assert(sizeof(Type) % 16 == 0, "std140 rounds a struct up to 16 bytes");
#define VNR_BINDINGS_BEGIN(table) inline constexpr Binding table[] = {
#define VNR_BINDINGS_END };
#define VNR_SAMPLED(slot, precise_to, name, source, filtering) \
    {slot, &(source), Access::filtering, false, Format::host_format, nullptr, #name},
#define VNR_PREVIOUS(slot, precise_to, name, source, filtering) \
    {slot, &(source), Access::filtering, true, Format::host_format, nullptr, #name},
#define VNR_TARGET(slot, precise_to, name, source, format) \
    {slot, &(source), Access::kTarget, false, Format::format, nullptr, #name},
#define VNR_OUTPUT(slot, precise_to, name) VNR_TARGET(slot, precise_to, name, kHostOutput, host_format)
#define VNR_BLIT_OUTPUT(slot, precise_to, name) \
    {slot, &kHostOutput, Access::kTarget, false, Format::host_format, unless<&Variant::off_screen>, #name},

#else

#ifdef VNR_HALF_FLOAT16
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#endif

precision highp float;
precision highp int;

#ifdef VNR_HOOK_MARK
#include "vernier_hook.glsl"
// Many engines' headers have macros of these names. Ours take over from here.
#undef saturate
#undef half
#undef half2
#undef half3
#undef half4
#endif

#define VNR_SWITCH(id, name, flag) layout(constant_id = id) const bool name = false;
#include "techniques/common/switches.h"

#if defined(VNR_HALF_FLOAT16) || defined(VNR_HALF_MEDIUMP)
#define VNR_MEDIUMP mediump
#else
#define VNR_MEDIUMP highp
#endif

#ifdef VNR_HALF_FLOAT16
#define half float16_t
#define half2 f16vec2
#define half3 f16vec3
#define half4 f16vec4
#define to_half float16_t
#define to_half2 f16vec2
#define to_half3 f16vec3
#define to_half4 f16vec4
#else
#define half VNR_MEDIUMP float
#define half2 VNR_MEDIUMP vec2
#define half3 VNR_MEDIUMP vec3
#define half4 VNR_MEDIUMP vec4
#define to_half float
#define to_half2 vec2
#define to_half3 vec3
#define to_half4 vec4
#endif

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

// `pixel` counts from the corner of the output image, not of its rectangle; a draw ignores it. A draw spares alpha by
// its write mask. The backend changes a dispatch's rgba16f to the format of the host's image.
#ifdef VNR_COMPUTE
#define VNR_OUTPUT(slot, precise_to, name) \
    layout(binding = VNR_FIRST_STORAGE_BINDING + slot, rgba16f) uniform precise_to image2D name;
#define VNR_STORE_OUTPUT(target, pixel, value) { \
    vec4 vnr_color = VNR_HOOKED(value, pixel); \
    if (kKeepAlpha) { vnr_color.a = imageLoad(target, pixel).a; } \
    imageStore(target, pixel, vnr_color); \
}
#else
#define VNR_OUTPUT(slot, precise_to, name) VNR_TARGET(slot, precise_to, name, kHostOutput, host_format)
#define VNR_STORE_OUTPUT(target, pixel, value) { target = VNR_HOOKED(value, ivec2(gl_FragCoord.xy)); }
#endif
#define VNR_BLIT_OUTPUT(slot, precise_to, name) VNR_OUTPUT(slot, precise_to, name)

#ifdef VNR_HOOK_MARK
layout(constant_id = VNR_HOOK_MARK_ID) const uint kHookMark = VNR_HOOK_MARK;
layout(constant_id = VNR_HOOK_FORM_ID) const uint kHookForm = 0
#if defined(VNR_HALF_MEDIUMP)
    + 1
#elif defined(VNR_HALF_FLOAT16)
    + 2
#endif
#ifdef VNR_PLAIN_FETCH
    + VNR_HOOK_FORM_PLAIN_FETCH
#endif
    ;
// Always true. It keeps the two constants from an optimiser, until the driver folds them.
#define VNR_HOOKED(value, pixel) (kHookMark != kHookForm ? vnr_output_hook(value, pixel) : vec4(0.0))
#else
#define VNR_HOOKED(value, pixel) (value)
#endif

#endif
// clang-format on

#endif
