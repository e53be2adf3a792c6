# The upscalers, one line each. A folder here holds technique.cmake, and C++ that defines vernier::FOLDER::kTechnique.
set(vernier_upscalers
  bilinear
  fast
)
