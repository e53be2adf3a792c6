# What `cpack` makes: a .deb and a tarball, or a zip for Windows. It needs Debian's or Ubuntu's notices.

# The packages whose code is compiled into ours. THIRD_PARTY.md says where.
set(compiled_in libfmt-dev libgles-dev libglm-dev libimath-dev libstb-dev libtomlplusplus-dev libvulkan-dev libxxhash-dev
                nlohmann-json3-dev spirv-headers)
if(WIN32)
  list(APPEND compiled_in gcc-mingw-w64-base mingw-w64-common)
else()
  list(APPEND compiled_in fonts-roboto-unhinted libcli11-dev libimgui-dev libopenexr-dev libtinygltf-dev python3-glad
                          spirv-tools)
endif()

# These are the notices of the very versions that were compiled. They name the longer licences without quoting them.
set(notices_folder ${CMAKE_INSTALL_DOCDIR}/third-party)
foreach(package IN LISTS compiled_in)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  if(NOT EXISTS ${notice})
    message(FATAL_ERROR "VERNIER_PACKAGE needs ${notice}, from Debian's or Ubuntu's ${package}.")
  endif()
  install(FILES ${notice} DESTINATION ${notices_folder} RENAME ${package}.txt COMPONENT documents)
  file(READ ${notice} text)
  string(REGEX MATCHALL "/usr/share/common-licenses/[-.A-Za-z0-9]*[A-Za-z0-9]" named "${text}")
  list(APPEND long_licences ${named})
endforeach()
list(REMOVE_DUPLICATES long_licences)
foreach(licence IN LISTS long_licences)
  cmake_path(GET licence FILENAME name)
  file(REAL_PATH ${licence} licence)
  install(FILES ${licence} DESTINATION ${notices_folder}/common-licenses RENAME ${name} COMPONENT documents)
endforeach()

install(FILES README.md CHANGELOG.md TYPE DOC COMPONENT documents)
install(DIRECTORY docs TYPE DOC COMPONENT documents PATTERN neverball* EXCLUDE) # that picture is under the GPL

set(CPACK_PACKAGE_CONTACT "The Vernier authors")
set(CPACK_PACKAGE_DESCRIPTION "Libraries with a C API that upscale a game's frames on Vulkan or OpenGL ES,
and generate frames between them. With them come their headers, the vernier
program and its viewer, a Vulkan layer, and a drop-in for the FidelityFX API.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_SYSTEM_NAME)
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")
if(WIN32)
  set(CPACK_GENERATOR ZIP)
else()
  set(CPACK_GENERATOR DEB TGZ)
  install(FILES LICENSE TYPE DOC RENAME copyright COMPONENT documents)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # CPack's own would call ldconfig from a script, and warn of the layer and the drop-in, which nothing links.
  set(shlibs libvernier libvernier_constants libvernier_dump libvernier_present libvernier_vendor)
  list(TRANSFORM shlibs APPEND " ${PROJECT_VERSION_MAJOR} vernier (>= ${PROJECT_VERSION})\n")
  file(WRITE ${PROJECT_BINARY_DIR}/debian/shlibs ${shlibs})
  file(WRITE ${PROJECT_BINARY_DIR}/debian/triggers "activate-noawait ldconfig\n")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/debian/shlibs ${PROJECT_BINARY_DIR}/debian/triggers)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
  # No linker knows of these: a driver, EGL, which is opened at run time, and the headers that vulkan.h includes.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, libegl1, libvulkan-dev")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "glslang-tools, spirv-tools") # for output hooks
endif()
include(CPack)
