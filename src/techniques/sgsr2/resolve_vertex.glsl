#version 450
#extension GL_GOOGLE_include_directive : require

// clang-format off
#include "techniques/temporal/prelude.glsl"
#include "techniques/sgsr2/interface.h"
#include "techniques/common/full_screen.glsl"
// clang-format on

layout(location = 0) out vec4 where;

void main() { where = position_and_place(upright_uv(place_full_screen_vertex()) * vec2(geometry.display_size) - 0.5); }
