# Each form in which nvcc gives device code.
set(images)
foreach(form fatbin ptx)
  add_custom_command(OUTPUT kernels.${form}
    COMMAND nvcc -arch=gfx1030,gfx90a,gfx1100 -${form} ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu -o kernels.${form}
    DEPENDS kernels.cu nvcc devicelib
    VERBATIM)
  list(APPEND images kernels.${form})
endforeach()

add_executable(driver_tests EXCLUDE_FROM_ALL
  contexts_test.cpp
  entry_points_test.cpp
  graphs_test.cpp
  images_test.cpp
  memory_test.cpp
  modules_test.cpp
  nvrtc_test.cpp
  virtual_memory_test.cpp
  ${images})
target_compile_definitions(driver_tests PRIVATE VERNIER_KERNELS="${CMAKE_CURRENT_BINARY_DIR}/kernels")
target_link_libraries(driver_tests PRIVATE cuda cudart nvrtc vernier_common GTest::gmock GTest::gtest_main)
add_dependencies(driver_tests toolkit)
add_dependencies(tests driver_tests)

vernier_test(driver.host COMMAND driver_tests ENVIRONMENT SCALE_DEVICE=host SCALE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache)
foreach(gpu IN LISTS VERNIER_SIMULATED_GPUS)
  vernier_simulated_test(driver.${gpu} ${gpu} OPTIONS --two-gpus --large-bar COMMAND $<TARGET_FILE:driver_tests>)
endforeach()
