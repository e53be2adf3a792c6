# Builds and runs package/ in the folder WORK, taking Vernier the way MODE says a game would:
#   find_package, pkg-config    from the installation PREFIX, or else from the build folder BUILD.
#                               PARTS, between commas, are the optional libraries to try
#   add_subdirectory            from the folder SOURCE
#   FetchContent                from the commit GIT_TAG of GIT_URL
cmake_minimum_required(VERSION 3.22)

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${WORK} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(run_with_pkg_config source module)
  execute_process(COMMAND pkg-config --cflags --libs vernier ${module} vulkan OUTPUT_VARIABLE flags COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND pkg-config --variable=libdir ${module} OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE)
  separate_arguments(flags UNIX_COMMAND "${flags}")
  separate_arguments(folder UNIX_COMMAND "${folder}")
  run(cc package/${source} ${ARGN} ${flags} -Wl,-rpath,${folder} -o ${module})
  run(./${module})
endfunction()

string(REPLACE , ";" parts "${PARTS}")
file(REMOVE_RECURSE ${WORK})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/package ${CMAKE_CURRENT_LIST_DIR}/hook.glsl DESTINATION ${WORK})
if(BUILD) # moved after installing, as when an archive is unpacked elsewhere
  set(components library ${parts})
  list(REMOVE_ITEM components constants)
  foreach(component IN LISTS components)
    run(${CMAKE_COMMAND} --install ${BUILD} --component ${component} --prefix ${WORK}/installed)
  endforeach()
  set(PREFIX ${WORK}/moved)
  file(RENAME ${WORK}/installed ${PREFIX})
endif()

if(MODE STREQUAL pkg-config)
  file(GLOB_RECURSE module ${PREFIX}/lib*/vernier.pc)
  cmake_path(GET module PARENT_PATH folder)
  set(ENV{PKG_CONFIG_PATH} ${folder})
  run_with_pkg_config(upscale.c vernier)
  foreach(part IN LISTS parts)
    run_with_pkg_config(part.c vernier-${part} -DPART_${part})
  endforeach()
  return()
elseif(MODE STREQUAL find_package)
  set(options -DCMAKE_PREFIX_PATH=${PREFIX} -DGAME_PARTS=${PARTS})
elseif(MODE STREQUAL FetchContent)
  set(options -DVERNIER_GIT_URL=${GIT_URL} -DVERNIER_GIT_TAG=${GIT_TAG})
else()
  # Shared, so that a function that is not exported, or a dependency on the Vulkan loader, fails the link.
  # Partial, as a game's would be, and with the names as someone might type them.
  set(options -DVERNIER_SOURCE=${SOURCE} -DBUILD_SHARED_LIBS=ON -DVERNIER_BACKENDS=Vulkan
              "-DVERNIER_TECHNIQUES=bilinear, vernier.spatial" -DCMAKE_C_FLAGS=-DGAME_IS_PARTIAL)
endif()
run(${CMAKE_COMMAND} -S package -B build -G ${GENERATOR} ${options})
run(${CMAKE_COMMAND} --build build)
run(${CMAKE_CTEST_COMMAND} --test-dir build --output-on-failure --no-tests=error)

# Unless asked, Vernier builds its library alone and installs nothing.
run(${CMAKE_COMMAND} --install build --prefix unasked)
file(GLOB_RECURSE unasked ${WORK}/unasked/* ${WORK}/build/libvernier_*)
if(unasked)
  message(FATAL_ERROR "The game did not ask for ${unasked}")
endif()
