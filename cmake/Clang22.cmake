# The toolchain that ./dev builds with.
set(CMAKE_C_COMPILER clang-22)
set(CMAKE_CXX_COMPILER clang++-22)

# CMake runs the compiler with -v, and clang then reads the headers of any NVIDIA toolkit that it can find.
set(CMAKE_C_FLAGS_INIT "--cuda-path=/nonexistent -Qunused-arguments")
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})
