# The library, its headers, and the files behind find_package(vernier).
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/vernier)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/vernier-config-version.cmake COMPATIBILITY SameMajorVersion)

install(TARGETS vernier EXPORT vernier COMPONENT library)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/vernier TYPE INCLUDE COMPONENT library)
install(EXPORT vernier NAMESPACE vernier:: FILE vernier-config.cmake DESTINATION ${package_folder} COMPONENT library)
install(FILES ${PROJECT_BINARY_DIR}/vernier-config-version.cmake DESTINATION ${package_folder} COMPONENT library)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC COMPONENT library)
