// Runs `weights.network` (network.h). Hidden units saturate; the outputs do not.
//
// The order of the loops decides the count on an Adreno.

// `unit_count` is a constant, which lets a cheaper form use the first units alone.
void run_network(half features[kFeatureCount], int unit_count, out half4 outputs[kOutputVectors]) {
    half sums[kHiddenUnits];
    [[unroll]] for (int unit = 0; unit < unit_count; ++unit) {
        sums[unit] = to_half(weights.network.units[unit].inputs[kFeatureCount / 4][kFeatureCount % 4]);
    }
    [[unroll]] for (int i = 0; i < kFeatureCount; ++i) {
        [[unroll]] for (int unit = 0; unit < unit_count; ++unit) {
            sums[unit] += features[i] * to_half(weights.network.units[unit].inputs[i / 4][i % 4]);
        }
    }
    [[unroll]] for (int i = 0; i < kOutputVectors; ++i) {
        outputs[i] = to_half4(weights.network.output_biases[i]);
        [[unroll]] for (int unit = 0; unit < unit_count; ++unit) {
            outputs[i] += saturate_half(sums[unit]) * to_half4(weights.network.units[unit].outputs[i]);
        }
    }
}
