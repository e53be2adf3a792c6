#version 450
#extension GL_GOOGLE_include_directive : require

// Every pass of `fast`. See temporal/toolkit.glsl.

// clang-format off
#include "techniques/temporal/prelude.glsl"
#include "techniques/fast/interface.h"
#include "techniques/temporal/toolkit.glsl"
#include "techniques/temporal/perceptron.glsl"
#include "techniques/fast/guide.glsl"
#include "techniques/fast/resolve.glsl"
#include "techniques/fast/single.glsl"
#include "techniques/temporal/main.glsl"
