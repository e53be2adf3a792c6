find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

add_executable(vernier_program
  command_line.cpp
  compare_command.cpp
  main.cpp
  progress.cpp
)
set_target_properties(vernier_program PROPERTIES OUTPUT_NAME vernier)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS VERNIER_PROGRAM_VERSION="${PROJECT_VERSION}")
target_link_libraries(vernier_program PRIVATE vernier_metrics vernier_sequence CLI11::CLI11 fmt::fmt)
target_link_libraries(vernier_program PRIVATE vernier_gpu)
target_include_directories(vernier_program PRIVATE ../../include)
