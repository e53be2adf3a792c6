// Shared by recorder.cpp and its shaders.

const int kGroupSide = 8;

struct CopyConstants {
    ivec2 size;
    vec2 source_step;  // source texels for each of the target's
    vec2 scale;        // of red and green
    int encode_srgb;
    int premultiply;
    int swap_red_and_blue;
    int filtered;
};

struct MaskConstants {
    ivec2 size;
    float scale;
    float threshold;
    float value_over_threshold;
    int tone_map;
    int undo_tone_map;
    int has_threshold;
    int largest_channel;
};

#ifndef __cplusplus
layout(local_size_x = kGroupSide, local_size_y = kGroupSide) in;
layout(binding = 1) uniform sampler2D first_image;
layout(binding = 2) uniform sampler2D second_image;
// core/fitted_spirv.cpp gives it the format of the image.
layout(binding = VNR_FIRST_STORAGE_BINDING, rgba16f) uniform image2D target;
#endif
