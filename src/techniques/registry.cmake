# The upscalers, one line each. A folder here holds technique.cmake, and C++ that defines vernier::FOLDER::kTechnique.
# FOLDER::NAME is a further one of that folder, in a namespace within it.
set(vernier_upscalers
  bilinear
  spatial
  fast
  quality
  sgsr2
  sgsr2::three_pass
  fsr1
  nis
)
