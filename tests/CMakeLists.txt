find_package(GTest REQUIRED)

set(VERNIER_TEST_SECONDS 900 CACHE STRING "After this long, a test counts as hung")

# The host code around the kernels is not what is tested, and builds much faster unoptimised.
set(VERNIER_HOST_OPTIMIZATION -O0)

# Everything that `./dev test` runs. `./dev demo` builds none of it.
add_custom_target(tests)
add_dependencies(tests toolkit hello)

# vernier_test(NAME COMMAND word... [ENVIRONMENT NAME=VALUE...])
function(vernier_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  # A hang is a failure like any other.
  set_tests_properties(${name} PROPERTIES TIMEOUT ${VERNIER_TEST_SECONDS} ENVIRONMENT "${arg_ENVIRONMENT}")
endfunction()

# vernier_simulated_test(NAME GPU [OPTIONS amdsim-option...] COMMAND word...)
function(vernier_simulated_test name gpu)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "OPTIONS;COMMAND")
  vernier_test(${name} COMMAND amdsim --gpu ${gpu} ${arg_OPTIONS} -- ${arg_COMMAND}
    ENVIRONMENT SCALE_DEVICE=amd SCALE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache)
  set_property(TEST ${name} PROPERTY SKIP_RETURN_CODE 77)
endfunction()

set(VERNIER_TESTED_GPUS gfx1030,gfx1100,gfx1201,gfx90a,gfx90c,gfx942)
# Most tests run on the first three, and a few on all.
set(VERNIER_SIMULATED_GPUS gfx1030 gfx90a gfx1100)
set(VERNIER_FURTHER_GPUS gfx90c gfx942 gfx1201)

# Its build folder has another name, so that the program can be build/tests/amdsim.
add_subdirectory(amdsim simulator EXCLUDE_FROM_ALL)
add_subdirectory(conformance)
add_subdirectory(driver)
add_subdirectory(libraries)
add_subdirectory(state_machine)
add_subdirectory(device)
add_subdirectory(interop)
add_subdirectory(unit)
add_subdirectory(tools)
add_subdirectory(ptx)
add_subdirectory(random_kernels)
add_subdirectory(bench)
add_subdirectory(stress)

vernier_test(corpus.quick COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/corpus/run ${PROJECT_BINARY_DIR} --quick --jobs 1)
set_tests_properties(corpus.quick PROPERTIES SKIP_RETURN_CODE 77 RESOURCE_LOCK xvfb)
