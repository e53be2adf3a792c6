// The end of a member's shader: main() of the pass that the build names.

#if defined(TEMPORAL_REJECTION_PASS)
#include "techniques/debug_views/rejection_pass.glsl"
#elif defined(TEMPORAL_GUIDE_PASS)
#include "techniques/temporal/guide_pass.glsl"
#else
#include "techniques/temporal/finish.glsl"
#if defined(TEMPORAL_RESOLVE_PASS)
#include "techniques/temporal/resolve_pass.glsl"
#elif defined(TEMPORAL_FUSED_PASS)
#include "techniques/temporal/fused_pass.glsl"
#else
#include "techniques/temporal/single_pass.glsl"
#endif
#endif
