# Installs the libraries that are built, with their headers and the files behind find_package(vernier) and pkg-config.
# Every path in those is relative, so an installation can be moved.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/vernier)
set(pkg_config_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
set(hook_folder ${CMAKE_INSTALL_DATADIR}/vernier/hooks)

# What a C program must add to link a static library of C++.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM cxx_runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_DUPLICATES cxx_runtime)
list(TRANSFORM cxx_runtime PREPEND -l REGEX "^[^-/]")

# vernier_install_library(TARGET COMPONENT DESCRIPTION HEADERS NAME... [REQUIRES MODULE...]
#                         [STATIC_REQUIRES MODULE...] [STATIC_LIBS FLAG...])
function(vernier_install_library target component description)
  cmake_parse_arguments(PARSE_ARGV 3 library "" "" "HEADERS;REQUIRES;STATIC_REQUIRES;STATIC_LIBS")
  install(TARGETS ${target} EXPORT vernier-${component} COMPONENT ${component} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  list(TRANSFORM library_HEADERS PREPEND ${PROJECT_SOURCE_DIR}/include/vernier/)
  install(FILES ${library_HEADERS} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/vernier COMPONENT ${component})

  set(libs -l${target})
  if(NOT BUILD_SHARED_LIBS)
    list(APPEND library_REQUIRES ${library_STATIC_REQUIRES})
    list(APPEND libs ${library_STATIC_LIBS})
  endif()
  list(JOIN library_REQUIRES " " requires)
  list(JOIN libs " " libs)
  foreach(kind IN ITEMS LIBDIR INCLUDEDIR)
    file(RELATIVE_PATH to_${kind} ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_${kind}})
  endforeach()
  string(REPLACE _ - module ${target})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/vernier.pc.in ${module}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${module}.pc DESTINATION ${pkg_config_folder} COMPONENT ${component})
endfunction()

list(TRANSFORM vernier_backends APPEND .h OUTPUT_VARIABLE backend_headers)
vernier_install_library(vernier library "${PROJECT_DESCRIPTION}"
  HEADERS auto.h custom.h dynamic_resolution.h export.h pacing.h pass_list.h vernier.h vernier.hpp ${backend_headers}
  STATIC_LIBS ${cxx_runtime})
vernier_install_library(vernier_constants library "Finds cameras, sizes and draws in a game's constants"
  HEADERS constants.h draws.h STATIC_LIBS ${cxx_runtime})
set(components library)
if(TARGET vernier_dump)
  vernier_install_library(vernier_dump dump "Vernier with dumps" HEADERS dump.h
    REQUIRES vernier STATIC_REQUIRES fmt OpenEXR STATIC_LIBS -lvernier_sequence -pthread)
  if(NOT BUILD_SHARED_LIBS)
    install(TARGETS vernier_sequence EXPORT vernier-dump COMPONENT dump)
  endif()
  list(APPEND components dump)
endif()
if(TARGET vernier_present)
  vernier_install_library(vernier_present present "Vernier's presenter, for frame generation" HEADERS present.h
    REQUIRES vernier STATIC_LIBS -pthread)
  list(APPEND components present)
endif()
if(TARGET vernier_vendor)
  list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE loader_libs)
  set(held vernier)
  if(BUILD_SHARED_LIBS AND TARGET vernier_dump)
    set(held vernier-dump)
  endif()
  vernier_install_library(vernier_vendor vendor "Vernier with FSR, DLSS and XeSS behind its API" HEADERS vendor.h
    REQUIRES ${held} STATIC_LIBS ${VERNIER_DLSS_LIBRARY} ${loader_libs})
  list(APPEND components vendor)
endif()
foreach(component IN LISTS components)
  install(EXPORT vernier-${component} NAMESPACE vernier:: DESTINATION ${package_folder} COMPONENT ${component})
endforeach()

configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/vernier-config.cmake.in vernier-config.cmake
                              INSTALL_DESTINATION ${package_folder} PATH_VARS hook_folder NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(vernier-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/vernier-config.cmake ${PROJECT_BINARY_DIR}/vernier-config-version.cmake
              ${CMAKE_CURRENT_LIST_DIR}/output_hook.cmake ${CMAKE_CURRENT_LIST_DIR}/compile_hook.cmake
              ${CMAKE_CURRENT_LIST_DIR}/compile_modules.cmake
        DESTINATION ${package_folder} COMPONENT library)
install(DIRECTORY $<TARGET_PROPERTY:vernier,VERNIER_HOOK_FOLDER>/ DESTINATION ${hook_folder} COMPONENT library)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/THIRD_PARTY.md TYPE DOC COMPONENT library)
