find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)

# The other tools' libraries do the work, and this takes less time to compile.
string(REPLACE -O3 -O1 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_library(vernier_command_line STATIC command_line.cpp debug_view_option.cpp network_option.cpp)
target_compile_definitions(vernier_command_line PRIVATE VERNIER_PROGRAM_VERSION="${PROJECT_VERSION}")
target_link_libraries(vernier_command_line PUBLIC vernier::vendor vernier_sequence PRIVATE CLI11::CLI11 fmt::fmt)

add_executable(vernier_program
  auto_option.cpp
  bench_command.cpp
  bench_table.cpp
  check_commands.cpp
  compare_command.cpp
  device_option.cpp
  hold_command.cpp
  hold_run.cpp
  interpolate_command.cpp
  list_command.cpp
  main.cpp
  picture_jobs.cpp
  progress.cpp
  render_command.cpp
  replay_dump.cpp
  reports.cpp
  run_command.cpp
  shaders_command.cpp
  upscale_command.cpp
  upscale_pictures.cpp
  variant.cpp
  view_command.cpp
)
set_target_properties(vernier_program PROPERTIES OUTPUT_NAME vernier)
target_link_libraries(vernier_program PRIVATE
  vernier::vendor
  vernier_check vernier_command_line vernier_metrics vernier_picture vernier_profile vernier_render vernier_runner
  fmt::fmt nlohmann_json::nlohmann_json SPIRV-Tools-opt)
