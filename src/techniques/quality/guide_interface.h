// The two passes' network and trained numbers. Shared by quality.cpp and the shaders; train/quality.py is the same
// algorithm in PyTorch.

const int kFeatureCount = 19;
const int kHiddenUnits = 12;
const int kOutputCount = 8;  // the members of Verdict in guide.glsl

#include "techniques/temporal/network.h"

// The trained numbers, in the order of train/quality.py.
struct Weights {
    Network network;
    float lobe_skew;    // how much deeper the history filter's lobe is on the nearer side
    float keep_slope;   // growth of history's weight with the squared distance from the sample,
    float keep_curve;   // and with its fourth power
    float spread_base;  // how far the colour fetch leaves the sample for the pixel, at no trust
    float spread_per_trust;
    float nudge_falloff;                  // with the squared distance from the sample
    VNR_MEDIUMP float drift_block_share;  // of the neighbours, against the sample alone, in what drift is measured from
    VNR_MEDIUMP float drift_sensitivity;
    VNR_MEDIUMP float drift_limit;       // the most that one frame adds
    VNR_MEDIUMP float drift_memory;      // the share that is left a frame later,
    VNR_MEDIUMP float drift_from_far;    // and the share taken from two samples further away
    VNR_MEDIUMP float drift_correction;  // of history's brightness, at full drift and full heed
    VNR_MEDIUMP float calm_memory;       // the share of calm that the network's answer is added to
};
