#version 450
#extension GL_GOOGLE_include_directive : require

// Every pass of `quality`. See temporal/toolkit.glsl.

// clang-format off
#include "techniques/temporal/prelude.glsl"
#include "techniques/quality/interface.h"
#ifdef TEMPORAL_SINGLE_PASS
#include "techniques/quality/single_interface.h"
#else
#include "techniques/quality/guide_interface.h"
#endif
#include "techniques/temporal/toolkit.glsl"
#include "techniques/temporal/perceptron.glsl"
#include "techniques/temporal/levels.glsl"
#include "techniques/quality/surface.glsl"
#include "techniques/quality/state.glsl"
#include "techniques/quality/cubic.glsl"
#ifdef TEMPORAL_SINGLE_PASS
#include "techniques/quality/single.glsl"
#else
#include "techniques/quality/guide.glsl"
#include "techniques/quality/resolve.glsl"
#endif
#include "techniques/temporal/main.glsl"
