# 64-bit Windows, with Debian's g++-mingw-w64-x86-64-posix and wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(vernier_triplet x86_64-w64-mingw32)
set(CMAKE_C_COMPILER ${vernier_triplet}-gcc-posix)
set(CMAKE_CXX_COMPILER ${vernier_triplet}-g++-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
include(${CMAKE_CURRENT_LIST_DIR}/debian_cross.cmake)

# So that nothing needs MinGW's own DLLs beside it.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -static)

# For the example. MinGW has no import library for Vulkan's loader, but can link to any DLL of that name.
set(Vulkan_LIBRARY /usr/lib/x86_64-linux-gnu/wine/x86_64-windows/vulkan-1.dll CACHE FILEPATH "Vulkan's loader")
