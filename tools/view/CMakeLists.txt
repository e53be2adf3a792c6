find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(SDL2 REQUIRED)
find_package(X11 REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
foreach(weight Regular Medium)
  string(TOUPPER VERNIER_${weight}_FONT font)
  find_file(${font} Roboto-${weight}.ttf REQUIRED DOC "A TrueType font for the viewer"
            PATHS /usr/share/fonts/truetype/roboto/unhinted/RobotoTTF /usr/share/fonts/google-roboto /usr/share/fonts/TTF)
  set_property(SOURCE ui/theme.cpp APPEND PROPERTY COMPILE_DEFINITIONS ${font}="${${font}}")
endforeach()

# The GPU does the work, and this takes less time to compile.
string(REPLACE -O3 -O1 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_executable(vernier_viewer
  arrangement.cpp
  auto_choice.cpp
  camera_rig.cpp
  compositor.cpp
  input.cpp
  main.cpp
  playback.cpp
  render_sizer.cpp
  report.cpp
  scene_content.cpp
  screen.cpp
  screenshot.cpp
  sequence_content.cpp
  settings.cpp
  side.cpp
  stage.cpp
  ui/graph.cpp
  ui/gui.cpp
  ui/key_help.cpp
  ui/mouse.cpp
  ui/overlays.cpp
  ui/settings_panel.cpp
  ui/theme.cpp
  ui/timing_panel.cpp
  ui/widgets.cpp
  viewer.cpp
  window.cpp
)
set_target_properties(vernier_viewer PROPERTIES OUTPUT_NAME vernier-view)
vernier_add_shader(compose_vert shaders/compose.vert STAGE vertex TARGET vernier_viewer)
vernier_add_shader(compose_frag shaders/compose.frag STAGE fragment TARGET vernier_viewer)
# The generated headers take their Shader type from the library's sources.
target_include_directories(vernier_viewer PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(vernier_viewer PRIVATE
  vernier::vendor
  vernier::present vernier_command_line vernier_metrics vernier_render vernier_runner
  PkgConfig::imgui SDL2::SDL2 X11::X11 fmt::fmt nlohmann_json::nlohmann_json)
