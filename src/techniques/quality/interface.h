// What the family must know of `quality`. Shared by quality.cpp and the shaders. docs/temporal.md explains it.

#define TEMPORAL_GUIDE_TEXELS 2
#define TEMPORAL_STATE_FORMAT rgba8
#define TEMPORAL_HAS_SINGLE_PASS

const bool kRoundsHistory = true;
