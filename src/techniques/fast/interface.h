// Shared by fast.cpp and the shaders. train/fast.py is the same algorithm in PyTorch; docs/temporal.md explains it.

#define TEMPORAL_GUIDE_TEXELS 1
#define TEMPORAL_STATE_FORMAT rg8
#define TEMPORAL_HAS_SINGLE_PASS

const bool kRoundsHistory = false;  // it would cost a tenth of the resolve

const int kFeatureCount = 10;
const int kHiddenUnits = 7;
const int kOutputCount = 4;  // rejection, gain, reach and unrest

#include "techniques/temporal/network.h"

// The trained numbers, in the order of train/fast.py.
struct Weights {
    Network network;
    float history_pull;                    // the main history fetch is displaced by this much of the fractional motion,
    float history_counter;                 // the counter fetch from there by this much of what remains,
    VNR_MEDIUMP float history_sharpening;  // and this much of their difference is added
    float keep_slope;                      // growth of history's weight with the squared distance from the sample
    float spread_base;                     // how far the colour fetch leaves the sample for the pixel, at no trust
    float spread_per_trust;
    VNR_MEDIUMP float drift_block_share;  // of the 2x2 block, against the sample alone, in what drift is measured from
    VNR_MEDIUMP float drift_sensitivity;
    VNR_MEDIUMP float drift_limit;   // the most that one frame adds
    VNR_MEDIUMP float drift_memory;  // the share that is left a frame later
    float drift_correction;          // of history's brightness, at full drift
};
