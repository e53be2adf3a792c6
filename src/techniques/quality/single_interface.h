// The single pass's network and trained numbers. Shared by quality.cpp and single.glsl; train/quality_single.py is the
// same algorithm in PyTorch.

const int kFeatureCount = 23;
// With 16 the constants pass 2 KiB, which doubles the time on an H100.
const int kHiddenUnits = 12;
const int kOutputCount = 8;  // the members of Verdict in single.glsl

#include "techniques/temporal/network.h"

// In the order of train/quality_single.py. Those without a comment are as in guide_interface.h.
struct Weights {
    Network network;
    float lobe_skew;
    float usual_lobe;  // the depth with which the network sees history
    float outer_lobe;  // the depth of the second ring of lobes, against the first
    float outer_skew;
    VNR_MEDIUMP float drift_block_share;
    VNR_MEDIUMP float drift_sensitivity;
    VNR_MEDIUMP float drift_limit;
    VNR_MEDIUMP float drift_memory;
    VNR_MEDIUMP float drift_correction;
    VNR_MEDIUMP float calm_memory;
};
