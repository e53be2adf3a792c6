// The start of every shader of fsr1 and nis.

#extension GL_EXT_control_flow_attributes : require

#include "techniques/common/shared.h"
#include "techniques/classic/mapping.h"
#include "techniques/common/rotation.glsl"

// Built so that NaN gives 0.
#include "techniques/common/ranges.glsl"

float least_of(vec3 values) { return min(min(values.x, values.y), values.z); }
float most_of(vec3 values) { return max(max(values.x, values.y), values.z); }
