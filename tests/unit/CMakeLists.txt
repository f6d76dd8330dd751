add_executable(unit_tests EXCLUDE_FROM_ALL
  architecture_test.cpp
  container_test.cpp dialect_test.cpp disk_cache_test.cpp free_ranges_test.cpp image_layout_test.cpp options_test.cpp
  printing_test.cpp sampler_test.cpp
  ${PROJECT_SOURCE_DIR}/compiler/dialect/loose_syntax.cpp)
target_link_libraries(unit_tests PRIVATE amdsim_images vernier_compiler vernier_device GTest::gmock GTest::gtest_main)
add_dependencies(tests unit_tests)
vernier_test(unit COMMAND unit_tests)

add_executable(container_fuzzer EXCLUDE_FROM_ALL container_fuzzer.cpp ${PROJECT_SOURCE_DIR}/common/container.cpp)
target_compile_options(container_fuzzer PRIVATE -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_link_options(container_fuzzer PRIVATE -fsanitize=fuzzer,address,undefined)
set(released ${PROJECT_SOURCE_DIR}/tests/tools/released)
vernier_test(container.fuzz COMMAND container_fuzzer -seed=1 -runs=100000
  -seed_inputs=${released}/abi1.container,${released}/abi2.container)

add_dependencies(tests container_fuzzer)
