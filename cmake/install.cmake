# The library, its headers, and the passes for output hooks, and the files behind find_package(vernier).
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/vernier)
set(hook_folder ${CMAKE_INSTALL_DATADIR}/vernier/hooks)
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/vernier-config.cmake.in ${PROJECT_BINARY_DIR}/vernier-config.cmake
                              INSTALL_DESTINATION ${package_folder} PATH_VARS hook_folder)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/vernier-config-version.cmake COMPATIBILITY SameMajorVersion)

install(TARGETS vernier EXPORT vernier COMPONENT library)
set(headers_left_out "")
foreach(backend IN ITEMS vulkan gles)
  if(NOT backend IN_LIST vernier_backends)
    list(APPEND headers_left_out PATTERN ${backend}.h EXCLUDE)
  endif()
endforeach()
if(NOT vulkan IN_LIST vernier_backends)
  list(APPEND headers_left_out PATTERN present.h EXCLUDE)
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/vernier TYPE INCLUDE COMPONENT library ${headers_left_out})
install(EXPORT vernier NAMESPACE vernier:: FILE vernier-targets.cmake DESTINATION ${package_folder} COMPONENT library)
install(DIRECTORY $<TARGET_PROPERTY:vernier,VERNIER_HOOK_FOLDER>/ DESTINATION ${hook_folder} COMPONENT library)
install(FILES ${PROJECT_BINARY_DIR}/vernier-config.cmake ${PROJECT_BINARY_DIR}/vernier-config-version.cmake
              ${CMAKE_CURRENT_LIST_DIR}/output_hook.cmake ${CMAKE_CURRENT_LIST_DIR}/compile_hook.cmake
              ${CMAKE_CURRENT_LIST_DIR}/compile_modules.cmake
        DESTINATION ${package_folder} COMPONENT library)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC COMPONENT library)
