add_executable(unit_tests EXCLUDE_FROM_ALL
  container_test.cpp disk_cache_test.cpp free_ranges_test.cpp options_test.cpp printing_test.cpp
  ${PROJECT_SOURCE_DIR}/compiler/dialect/loose_syntax.cpp)
target_link_libraries(unit_tests PRIVATE vernier_compiler vernier_device GTest::gmock GTest::gtest_main)
add_dependencies(tests unit_tests)
vernier_test(unit COMMAND unit_tests)
