// The start of every temporal shader.

#extension GL_EXT_control_flow_attributes : require

#include "techniques/common/shared.h"
#include "techniques/temporal/geometry.h"

#include "techniques/common/ranges.glsl"
#include "techniques/common/rotation.glsl"

#define saturate_half(value) clamp(value, to_half(0.0), to_half(1.0))

vec2 transform(vec2 position, vec4 scale_and_offset) { return position * scale_and_offset.xy + scale_and_offset.zw; }
