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

ivec4 target_rectangle() { return ivec4(0, 0, constants.mapping.encoded_size); }

void fill(ivec2 index, ivec2 texel) {
    ivec4 rectangle = constants.mapping.color_rectangle;
    vec4 color = texelFetch(color_image, min(index, rectangle.zw - 1) + rectangle.xy, 0);
    VNR_STORE(encoded_target, texel, vec4(encode_hdr(color.rgb), saturate(color.a)));
}

#include "techniques/classic/each_texel.glsl"
