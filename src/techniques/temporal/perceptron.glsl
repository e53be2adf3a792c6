// Runs `weights.network` (network.h). Hidden units saturate; the outputs do not.
//
// Units go in pairs, as many GPUs multiply two halves at once. The order of the loops decides the count on an Adreno.

// An input's weight in an even unit, and in the next.
half2 weights_of_pair(int unit, int i) {
#ifdef VNR_HALF_FLOAT16
    return unpackFloat2x16(weights.network.units[unit].inputs[i / 4][i % 4]);
#else
    return vec2(weights.network.units[unit].inputs[i / 4][i % 4],
                weights.network.units[min(unit + 1, kHiddenUnits - 1)].inputs[i / 4][i % 4]);
#endif
}

half4 output_weights(TEMPORAL_FOUR_WEIGHTS stored) {
#ifdef VNR_HALF_FLOAT16
    return f16vec4(unpackFloat2x16(stored.x), unpackFloat2x16(stored.y));
#else
    return stored;
#endif
}

// `unit_count` is a constant, which lets a cheaper form use the first units alone.
void run_network(half features[kFeatureCount], int unit_count, out half4 outputs[kOutputVectors]) {
    half2 sums[(kHiddenUnits + 1) / 2];
    [[unroll]] for (int unit = 0; unit < unit_count; unit += 2) {
        sums[unit / 2] = weights_of_pair(unit, kFeatureCount);
    }
    [[unroll]] for (int i = 0; i < kFeatureCount; ++i) {
        [[unroll]] for (int unit = 0; unit < unit_count; unit += 2) {
            sums[unit / 2] += features[i] * weights_of_pair(unit, i);
        }
    }
    [[unroll]] for (int i = 0; i < kOutputVectors; ++i) {
        outputs[i] = output_weights(weights.network.output_biases[i]);
        [[unroll]] for (int unit = 0; unit < unit_count; ++unit) {
            half2 hidden = saturate_half(sums[unit / 2]);
            outputs[i] += hidden[unit % 2] * output_weights(weights.network.units[unit].outputs[i]);
        }
    }
}
