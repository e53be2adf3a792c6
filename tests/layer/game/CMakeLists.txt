find_package(glm REQUIRED)
find_package(Threads REQUIRED)
find_package(Vulkan REQUIRED)

add_library(vernier_test_game_parts STATIC cast.cpp game.cpp gpu.cpp options.cpp pass.cpp renderer.cpp scene.cpp)
target_include_directories(vernier_test_game_parts PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(vernier_test_game_parts PUBLIC glm::glm Vulkan::Vulkan PRIVATE Threads::Threads)
if(WIN32)
  target_sources(vernier_test_game_parts PRIVATE win32_window.cpp)
  set_source_files_properties(win32_window.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(xcb REQUIRED IMPORTED_TARGET xcb)
  target_sources(vernier_test_game_parts PRIVATE xcb_window.cpp)
  target_link_libraries(vernier_test_game_parts PRIVATE PkgConfig::xcb)
endif()

# Each name is a macro that picks one main() of the file, and becomes an array: AddSmoke is ADD_SMOKE and kAddSmoke.
set(includes "#include <cstdint>\n")
function(add_game_shaders file)
  foreach(name IN LISTS ARGN)
    string(REGEX REPLACE "([a-z])([A-Z])" "\\1_\\2" macro ${name})
    string(TOUPPER ${macro} macro)
    add_custom_command(
      OUTPUT ${name}.inc
      COMMAND ${VERNIER_GLSLANG} --quiet -V -D${macro} --vn k${name} -o ${name}.inc ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${file}
      DEPENDS shaders/${file} shaders/frame.glsl
      VERBATIM)
    target_sources(vernier_test_game_parts PRIVATE ${name}.inc)
    string(APPEND includes "#include \"${name}.inc\"\n")
  endforeach()
  set(includes "${includes}" PARENT_SCOPE)
endfunction()
add_game_shaders(geometry.vert Box Shadow Sprite Panel Screen)
add_game_shaders(cast.vert Skin)
add_game_shaders(passes.frag Surface Light HalveDepth Puff AddSmoke Stretch Smooth Paint Textured Glass Veil Body Lace)
add_game_shaders(passes.comp Fog Grade Focus)
file(CONFIGURE OUTPUT game_shaders.inc CONTENT "${includes}")

add_executable(vernier_test_game main.cpp)
target_link_libraries(vernier_test_game PRIVATE vernier_test_game_parts)

add_executable(vernier_test_game_direct direct.cpp)
target_link_libraries(vernier_test_game_direct PRIVATE vernier_test_game_parts vernier::vernier)
