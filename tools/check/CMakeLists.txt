find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(vernier_check STATIC
  camera.cpp check.cpp contest.cpp declarations.cpp hypotheses.cpp movement.cpp moving_objects.cpp page.cpp
  report_text.cpp shifts.cpp survey.cpp tracking.cpp verify.cpp)
target_link_libraries(vernier_check
  PUBLIC vernier_sequence glm::glm
  PRIVATE vernier_metrics fmt::fmt nlohmann_json::nlohmann_json)
