# Each form in which nvcc gives device code.
set(images)
foreach(form fatbin ptx)
  add_custom_command(OUTPUT kernels.${form}
    COMMAND nvcc -arch=gfx1030,gfx90a,gfx1100 -${form} ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu -o kernels.${form}
    DEPENDS kernels.cu nvcc devicelib
    VERBATIM)
  list(APPEND images kernels.${form})
endforeach()

vernier_files(sources *.cpp)
vernier_suite(driver_tests SOURCES ${sources} ${images} LIBRARIES cuda cudart nvfatbin nvJitLink nvptxcompiler_static nvrtc vernier_common
  nvvm vernier_unpacking)
target_compile_definitions(driver_tests PRIVATE VERNIER_KERNELS="${CMAKE_CURRENT_BINARY_DIR}/kernels"
  VERNIER_LIBDEVICE="${VERNIER_NVVM}/libdevice/libdevice.10.bc")
add_dependencies(driver_tests vernier vernier-interop vernier-jit)

vernier_test(driver.host COMMAND driver_tests ENVIRONMENT SCALE_DEVICE=host SCALE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache)
foreach(gpu IN LISTS VERNIER_SIMULATED_GPUS)
  vernier_simulated_test(driver.${gpu} ${gpu} OPTIONS --two-gpus --large-bar COMMAND $<TARGET_FILE:driver_tests>)
endforeach()
vernier_quick_tests(driver.host)
