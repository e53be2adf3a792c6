# From the sources in Debian's googletest package.
set(INSTALL_GTEST OFF)
add_subdirectory(/usr/src/googletest ${CMAKE_BINARY_DIR}/googletest EXCLUDE_FROM_ALL)
foreach(library IN ITEMS gtest gmock) # our warning options are for our code
  target_compile_options(${library} PRIVATE -w)
endforeach()
set(GTest_FOUND ON)
