# vernier::constants, the library behind vernier/constants.h and vernier/draws.h.
vernier_add_library(vernier_constants draws.cpp matrices.cpp signature.cpp sizes.cpp)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT VERNIER_INSTALL) # a game builds it by linking it
  set_target_properties(vernier_constants PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
