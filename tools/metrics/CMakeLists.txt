find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_library(B64_LIBRARY b64 REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)

foreach(part html css js)
  file(READ page/comparison.${part} page_${part})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/comparison.${part})
endforeach()
configure_file(page/comparison_page.hpp.in generated/metrics/comparison_page.hpp @ONLY)

add_library(vernier_metrics STATIC comparison.cpp html.cpp metrics.cpp png.cpp scores.cpp ssim.cpp)
set_target_properties(vernier_metrics PROPERTIES POSITION_INDEPENDENT_CODE ON) # the layer links it
target_include_directories(vernier_metrics PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(vernier_metrics
  PUBLIC vernier_sequence
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json ${B64_LIBRARY} ${STB_LIBRARY})
