#version 450
#extension GL_GOOGLE_include_directive : require

// Encodes each sample of HDR colour once, since a dozen or more fetches will read it.

#define CLASSIC_ENCODE_PASS
#include "techniques/classic/prelude.glsl"

struct Constants {
    Mapping mapping;
};
VNR_CONSTANTS(Constants)

#include "techniques/classic/encoding.glsl"

ivec4 target_rectangle() { return ivec4(0, 0, constants.mapping.color_rectangle.zw); }

void fill(ivec2 index, ivec2 texel) {
    vec4 color = texelFetch(color_image, index + constants.mapping.color_rectangle.xy, 0);
    VNR_STORE(encoded_target, texel, vec4(encode_hdr(color.rgb), saturate(color.a)));
}

#include "techniques/classic/each_texel.glsl"
