# vernier_borrow_headers(NAME...): lets a cross build find these files or folders of the build machine's headers, which
# suit any target. They are copied, since a search of /usr/include would bring in the build machine's C
# library too.
macro(vernier_borrow_headers)
  set(vernier_borrowed ${CMAKE_BINARY_DIR}/borrowed)
  get_property(vernier_is_probing GLOBAL PROPERTY IN_TRY_COMPILE)
  foreach(name IN ITEMS ${ARGN})
    foreach(prefix IN ITEMS "$ENV{VULKAN_SDK}" /usr/local /usr)
      if(NOT vernier_is_probing AND EXISTS "${prefix}/include/${name}")
        file(COPY "${prefix}/include/${name}" DESTINATION ${vernier_borrowed}/include)
        break()
      endif()
    endforeach()
  endforeach()
  list(APPEND CMAKE_FIND_ROOT_PATH ${vernier_borrowed})
  list(APPEND CMAKE_PREFIX_PATH ${vernier_borrowed})
endmacro()
