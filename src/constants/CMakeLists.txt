# vernier::constants, the library behind vernier/constants.h and vernier/draws.h.
add_library(vernier_constants STATIC draws.cpp matrices.cpp signature.cpp sizes.cpp)
add_library(vernier::constants ALIAS vernier_constants)
set_target_properties(vernier_constants PROPERTIES
  EXPORT_NAME constants
  CXX_VISIBILITY_PRESET hidden
  POSITION_INDEPENDENT_CODE ON)
target_include_directories(vernier_constants
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
if(VERNIER_INSTALL)
  install(TARGETS vernier_constants EXPORT vernier COMPONENT library)
endif()
