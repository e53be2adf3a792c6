// The bindings of the two passes that are the same for every member of the family. Shared by C++ and GLSL.

#if defined(__cplusplus) || defined(TEMPORAL_EXPOSURE_PASS)
VNR_BINDINGS_BEGIN(kExposureBindings)
VNR_SAMPLED(1, highp, color_image, kHostColor, kLinear)
VNR_SAMPLED(2, highp, host_exposure_image, kHostExposure, kNearest)
VNR_PREVIOUS(3, highp, previous_exposure_image, kExposure, kNearest)
VNR_TARGET(0, highp, exposure_target, kExposure, rgba32f)
VNR_BINDINGS_END
#endif

#if defined(__cplusplus) || defined(TEMPORAL_OUTPUT_PASS)
// clang-format off
#ifdef __cplusplus
template <const Image& kShown>  // the history, or an image that is encoded and laid out as it is
#endif
VNR_BINDINGS_BEGIN(kOutputBindings)
VNR_SAMPLED(1, highp, resolved_image, kShown, kNearest)
VNR_SAMPLED(2, highp, alpha_image, kAlpha, kNearest)
VNR_SAMPLED(3, highp, exposure_image, kExposure, kNearest)
VNR_OUTPUT(0, highp, output_target)
VNR_BINDINGS_END
// clang-format on
#endif
