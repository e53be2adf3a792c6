// Features and bounds that the trained members share.

// Display pixels per frame at which each speed feature is full.
const float kCreepingSpeed = 0.25;
const float kRushingSpeed = 24.0;

// Below 1, so that history can never lift a pixel to the top of the encoding, which stands for endless light.
const float kMostReach = 0.9;

// Aliasing moves all three channels together far more than it moves them apart, so hue tells a ghost from detail.
half hue_distance(half3 difference) { return max(abs(difference.r - difference.g), abs(difference.b - difference.g)); }

// `difference` is history less `color`. It may be no more than `reach`. HDR's upper bound closes in towards white,
// where a small step of the encoding would be a huge one in light.
void blend(vec3 color, vec3 difference, float reach, inout Resolved resolved) {
    vec3 reach_up = kToneMapped ? vec3(reach) : reach - reach * color;
    resolved.color = saturate(color + clamp(difference, vec3(-reach), reach_up) * resolved.keep);
    resolved.least = saturate(color - reach);
    resolved.most = saturate(color + reach_up);
}
