#version 450
#extension GL_GOOGLE_include_directive : require

// One texel, only when the host's exposure is an image: what fast.cpp otherwise works out on the CPU.

#define FAST_EXPOSURE_PASS
#include "techniques/common/shared.h"
#include "interface.h"

#ifdef VNR_VERTEX

#include "techniques/common/full_screen.glsl"

void main() { place_full_screen_vertex(); }

#else

void main() {
    float exposure = texelFetch(host_exposure_image, ivec2(0), 0).x;
    bool has_past = constants.reset == 0;
    float previous_scene_knee = has_past ? texelFetch(previous_exposure_image, ivec2(0), 0).z : kHeadroom;
    // Zero, NaN and infinity say nothing of the scene, so the last good exposure stands.
    bool usable = exposure > 0.0 && !isinf(exposure);
    float knee = knee_of((usable ? exposure : kHeadroom / previous_scene_knee) * constants.exposure_scale);
    float scene_knee = knee / constants.pre_exposure;
    VNR_STORE(exposure_target, ivec2(0), vec4(knee, brightening_of(scene_knee, previous_scene_knee), scene_knee, 0.0));
}

#endif
