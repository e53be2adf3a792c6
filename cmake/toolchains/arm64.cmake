# 64-bit Arm Linux, with Debian's g++-aarch64-linux-gnu and qemu-user.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(vernier_triplet aarch64-linux-gnu)
set(CMAKE_C_COMPILER ${vernier_triplet}-gcc)
set(CMAKE_CXX_COMPILER ${vernier_triplet}-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/${vernier_triplet})
include(${CMAKE_CURRENT_LIST_DIR}/debian_cross.cmake)
