find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)

add_executable(vernier_program
  bench_command.cpp
  command_line.cpp
  compare_command.cpp
  device_option.cpp
  list_command.cpp
  main.cpp
  picture_jobs.cpp
  progress.cpp
  render_command.cpp
  reports.cpp
  shaders_command.cpp
  upscale_command.cpp
  upscale_pictures.cpp
  variant.cpp
)
set_target_properties(vernier_program PROPERTIES OUTPUT_NAME vernier)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS VERNIER_PROGRAM_VERSION="${PROJECT_VERSION}")
target_link_libraries(vernier_program PRIVATE
  vernier_metrics vernier_picture vernier_render vernier_runner
  CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json SPIRV-Tools-opt)
