# What Vernier's libraries have in common.

# Hidden visibility is not enough: it lets out the C++ library's templates, and the API of a core that is held inside.
function(vernier_export_only target map)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL STATIC_LIBRARY OR APPLE OR MSVC)
    return()
  endif()
  cmake_path(ABSOLUTE_PATH map)
  target_link_options(${target} PRIVATE LINKER:--version-script=${map} $<$<BOOL:${MINGW}>:LINKER:--export-all-symbols>)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${map})
endfunction()

# vernier_add_library(TARGET SOURCE...): a library with a public API. Users know vernier_dump as vernier::dump.
function(vernier_add_library target)
  string(REGEX REPLACE "^vernier_" "" name ${target})
  add_library(${target} ${ARGN})
  add_library(vernier::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    DEFINE_SYMBOL VNR_BUILDING_SHARED)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  vernier_export_only(${target} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  if(WIN32 AND BUILD_SHARED_LIBS) # vernier.dll, whichever compiler makes it
    set_target_properties(${target} PROPERTIES PREFIX "")
  endif()
endfunction()

# vernier_link_inside(TARGET LIBRARY...): puts the libraries' code into TARGET, even where they are built shared.
# What is loaded into a game must not meet the game's own Vernier, and a shared core hides its objects.
function(vernier_link_inside target)
  if(NOT BUILD_SHARED_LIBS)
    target_link_libraries(${target} PRIVATE ${ARGN})
    return()
  endif()
  foreach(library IN LISTS ARGN)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${library}>)
  endforeach()
  if(vernier_dump IN_LIST ARGN)
    target_link_libraries(${target} PRIVATE vernier_sequence)
  endif()
  if(vernier_vendor IN_LIST ARGN)
    target_link_libraries(${target} PRIVATE ${VERNIER_DLSS_LIBRARY} ${CMAKE_DL_LIBS})
  endif()
endfunction()
