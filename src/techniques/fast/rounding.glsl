// Rounding for the resolve. NVIDIA GPUs round and convert in the slow unit that also takes roots, so the compute form
// rounds by addition. On a phone every instruction counts alike.

#ifdef VNR_COMPUTE

// 1.5 * 2^23. A float this large has no fraction, and its low bits hold whatever small whole number was added.
const float kRounder = 12582912.0;

// Some compilers regroup sums even under `precise`, which would undo the rounding. None sees through `zero`.
vec2 sealed(vec2 value) { return intBitsToFloat(floatBitsToInt(value) | constants.zero); }

vec2 nearest_whole(vec2 value) { return sealed(sealed(value) + kRounder) - kRounder; }

// For a fraction of at most 63/64.
vec2 whole_part(vec2 value) { return nearest_whole(value - 0.49); }

// For whole numbers from 0 to 255.
ivec2 to_index(vec2 whole) { return floatBitsToInt(whole + kRounder) & 255; }

#else

vec2 nearest_whole(vec2 value) { return roundEven(value); }

vec2 whole_part(vec2 value) { return floor(value); }

#endif
