# Launches from kernels. The same tests run on finished code, and on PTX, whose kernels the loader compiles one by one.
get_property(compiler_inputs GLOBAL PROPERTY VERNIER_DEVICELIB_FILES)
set(kernels ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu)
set(compile nvcc -std=c++17 -rdc=true -I${PROJECT_SOURCE_DIR})
add_custom_command(OUTPUT kernels.fatbin kernels.ptx
  COMMAND ${compile} -c ${kernels} -o kernels.o
  COMMAND nvcc -arch=gfx90a,gfx1100 -dlink -fatbin kernels.o -o kernels.fatbin
  COMMAND ${compile} -ptx --default-stream per-thread ${kernels} -o kernels.ptx
  DEPENDS ${kernels} shared.h nvcc ${compiler_inputs}
  VERBATIM)
add_custom_target(launches_kernels DEPENDS kernels.fatbin kernels.ptx)

vernier_cuda_suite(launches SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/launches_test.cpp LIBRARIES vernier_api)
target_include_directories(launches PRIVATE ${PROJECT_SOURCE_DIR})
# No file of it goes through nvcc, which would record where the toolkit is.
set_property(TARGET launches PROPERTY BUILD_RPATH ${VERNIER_LIB})
add_dependencies(launches launches_kernels)

set(module KERNELS=${CMAKE_CURRENT_BINARY_DIR}/kernels)
vernier_test(launches.host COMMAND launches ENVIRONMENT SCALE_DEVICE=host ${module}.fatbin)
vernier_test(launches.scalar COMMAND launches ENVIRONMENT SCALE_DEVICE=host SCALE_HOST_PATH=scalar ${module}.fatbin)
vernier_test(launches.ptx COMMAND launches
  ENVIRONMENT SCALE_DEVICE=host SCALE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache ${module}.ptx)
vernier_simulated_test(launches.gfx1100 gfx1100 COMMAND $<TARGET_FILE:launches> ENVIRONMENT ${module}.fatbin)
vernier_simulated_test(launches.gfx90a gfx90a OPTIONS --no-pcie-atomics
  COMMAND $<TARGET_FILE:launches> ENVIRONMENT ${module}.fatbin)
