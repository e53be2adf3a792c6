// The start of a shader that is the same for every member, and so knows only the start of its constants.

#include "techniques/temporal/prelude.glsl"

layout(std140, binding = VNR_CONSTANTS_BINDING) uniform ConstantBlock { Geometry geometry; };

#include "techniques/temporal/shared_bindings.h"
