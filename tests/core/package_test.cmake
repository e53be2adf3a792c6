# Builds and runs package/ the way MODE says a game would: find_package or add_subdirectory.
cmake_minimum_required(VERSION 3.22)

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${WORK})
if(MODE STREQUAL find_package)
  # Moved after installing, as when an archive is unpacked elsewhere.
  run(${CMAKE_COMMAND} --install ${BUILD} --component library --prefix ${WORK}/installed)
  file(RENAME ${WORK}/installed ${WORK}/moved)
  set(options -DCMAKE_PREFIX_PATH=${WORK}/moved)
else()
  # Shared, so that a function that is not exported, or a dependency on the Vulkan loader, fails the link.
  # Partial, as a game's would be, and with the names as someone might type them.
  set(options -DVERNIER_SOURCE=${SOURCE} -DBUILD_SHARED_LIBS=ON -DVERNIER_BACKENDS=Vulkan
              "-DVERNIER_TECHNIQUES=bilinear, vernier.spatial" -DCMAKE_C_FLAGS=-DGAME_IS_PARTIAL)
endif()
run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/package -B ${WORK}/build -G ${GENERATOR} ${options})
run(${CMAKE_COMMAND} --build ${WORK}/build)
run(${WORK}/build/game)
