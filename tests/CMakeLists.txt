find_package(GTest REQUIRED)

# Everything that `./dev test` runs. `./dev demo` builds none of it.
add_custom_target(tests)
add_dependencies(tests toolkit hello)

# vernier_test(NAME COMMAND word... [ENVIRONMENT NAME=VALUE...])
function(vernier_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  # A hang is a failure like any other.
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "${arg_ENVIRONMENT}")
endfunction()

set(VERNIER_TESTED_GPUS gfx1030,gfx1100,gfx1201,gfx90a,gfx942)

add_subdirectory(conformance)
add_subdirectory(state_machine)
add_subdirectory(interop)
add_subdirectory(unit)
add_subdirectory(tools)
add_subdirectory(bench)
