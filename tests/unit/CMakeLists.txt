add_executable(unit_tests EXCLUDE_FROM_ALL
  container_test.cpp options_test.cpp printing_test.cpp ${PROJECT_SOURCE_DIR}/runtime/device/printing.cpp)
target_link_libraries(unit_tests PRIVATE vernier_compiler GTest::gmock GTest::gtest_main)
add_dependencies(tests unit_tests)
vernier_test(unit COMMAND unit_tests)
