# The upscalers, one line each. A folder here holds technique.cmake, and C++ that defines vernier::FOLDER::kTechnique.
# FOLDER::NAME is a further one of that folder, in a namespace within it.
set(vernier_upscalers
  bilinear
  spatial
  fast
  quality
  neural
  sgsr2
  sgsr2::three_pass
  fsr1
  nis
)

# Techniques that do not upscale.
set(vernier_helpers camera_motion reactive_mask interpolation)

# Passes that join those of other techniques.
set(vernier_extras debug_views)

# The folders of shared code that a technique is built with.
set(vernier_fast_needs temporal)
set(vernier_quality_needs temporal)
set(vernier_neural_needs temporal)
set(vernier_sgsr2_needs temporal)
set(vernier_debug_views_needs temporal)
set(vernier_fsr1_needs temporal classic)
set(vernier_nis_needs temporal classic)
