// Shared by fsr1.cpp and the shaders. docs/rivals.md explains the algorithm and credits it.

struct Constants {
    Mapping mapping;
    ivec4 upsampled_rectangle;  // offset, size
    float sharpness;
};
VNR_CONSTANTS(Constants)

// clang-format off
#if defined(__cplusplus) || defined(FSR1_BEFORE_SHARPEN)
VNR_BINDINGS_BEGIN(kBeforeSharpenBindings)
CLASSIC_SOURCE_INPUTS(kNearest)
VNR_TARGET(0, highp, upsampled_target, kUpsampled, rgba16f)
VNR_BINDINGS_END
#endif

#if defined(__cplusplus) || defined(FSR1_SHARPEN)
VNR_BINDINGS_BEGIN(kSharpenBindings)
CLASSIC_EXPOSURE_INPUT
VNR_SAMPLED(2, highp, upsampled_image, kUpsampled, kNearest)
VNR_OUTPUT(0, highp, output_target)
VNR_BINDINGS_END
#endif

#if !defined(FSR1_BEFORE_SHARPEN) && !defined(FSR1_SHARPEN)
VNR_BINDINGS_BEGIN(kUpsampleBindings)
CLASSIC_EXPOSURE_INPUT
CLASSIC_SOURCE_INPUTS(kNearest)
VNR_OUTPUT(0, highp, output_target)
VNR_BINDINGS_END
#endif
// clang-format on
