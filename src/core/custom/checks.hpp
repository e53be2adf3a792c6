// What a user's description must keep to, so that a backend can run it like a table of ours.
#pragma once

#include <span>

#include "core/technique.hpp"
#include "vernier/custom.h"

namespace vernier::custom {

inline Spirv words_of(const vnr_spirv& spirv) { return {spirv.words, spirv.word_count}; }
inline std::span<const vnr_binding> bindings_of(const vnr_custom_pass& pass) {
    return {pass.bindings, pass.binding_count};
}

// Null for one of the host's.
inline const vnr_custom_image* own_image(const vnr_custom_upscaler& desc, uint32_t image) {
    return image < VNR_IMAGE_OWN ? nullptr : &desc.images[image - VNR_IMAGE_OWN];
}

// All but the SPIR-V.
vnr_result check_description(const vnr_custom_upscaler& desc);

// What only a pass's shader says.
struct ShaderFacts {
    vnr_size group_size = {1, 1};
    bool has_inputs = false;  // from the vertex shader
};

// A pass's modules against its bindings, in a description that is otherwise sound.
vnr_result check_modules(const vnr_custom_upscaler& desc, const vnr_custom_pass& pass, ShaderFacts& facts);

// Puts the pass's name before the message of a failure.
vnr_result in_pass(const vnr_custom_pass& pass, vnr_result result);

}  // namespace vernier::custom
