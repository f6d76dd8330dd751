add_executable(device_tests EXCLUDE_FROM_ALL dmabuf_test.cpp)
target_include_directories(device_tests SYSTEM PRIVATE ${VERNIER_ROCR_HEADERS})
target_link_libraries(device_tests PRIVATE vernier_device GTest::gmock GTest::gtest_main)
add_dependencies(tests device_tests)

foreach(gpu IN LISTS VERNIER_SIMULATED_GPUS)
  vernier_simulated_test(device.${gpu} ${gpu} COMMAND $<TARGET_FILE:device_tests>)
endforeach()
