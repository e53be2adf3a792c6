// The specialization constants, for C++ and GLSL alike: constant_id, the name in shaders, and the flag of Variant.
VNR_SWITCH(0, kToneMapped, tone_mapped)
VNR_SWITCH(1, kReversedDepth, reversed_depth)
VNR_SWITCH(2, kCameraMotion, camera_motion)
VNR_SWITCH(3, kMotionImage, motion_image)
VNR_SWITCH(4, kReactiveMask, reactive_mask)
VNR_SWITCH(5, kExposureImage, exposure_image)
VNR_SWITCH(6, kUpscaleAlpha, upscale_alpha)
