#version 450
#extension GL_GOOGLE_include_directive : require

// Every pass of `quality`. See temporal/toolkit.glsl.

// clang-format off
#include "techniques/temporal/prelude.glsl"
#include "techniques/quality/interface.h"
#include "techniques/temporal/toolkit.glsl"
#include "techniques/temporal/perceptron.glsl"
#include "techniques/quality/surface.glsl"
#include "techniques/quality/guide.glsl"
#include "techniques/quality/resolve.glsl"
#include "techniques/temporal/main.glsl"
