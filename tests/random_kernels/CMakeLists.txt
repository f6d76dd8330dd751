add_executable(run_kernels runner.cpp)
target_link_libraries(run_kernels PRIVATE vernier_common cuda)

vernier_files(sources *.cpp)
list(FILTER sources EXCLUDE REGEX "/runner.cpp$")
add_executable(random_kernels ${sources})
target_link_libraries(random_kernels PRIVATE vernier_common)
# Only the reference runs for longer than optimising it takes.
target_compile_options(random_kernels PRIVATE -O0)
set_property(SOURCE reference/arithmetic.cpp reference/block_state.cpp reference/reference.cpp PROPERTY COMPILE_OPTIONS -O2)
set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS VERNIER_RUNNER="${CMAKE_CURRENT_BINARY_DIR}/run_kernels")
set_property(SOURCE options.cpp PROPERTY COMPILE_DEFINITIONS VERNIER_BUILD="${PROJECT_BINARY_DIR}")
add_dependencies(random_kernels toolkit amdsim run_kernels)

# Each test has seeds of its own.
function(vernier_random_kernels name seed count sides)
  vernier_test(random_kernels.${name} COMMAND random_kernels --jobs 1 --seed ${seed} --count ${count} --sides ${sides}
    ENVIRONMENT SCALE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache)
endfunction()

vernier_random_kernels(host 1 100 auto,avx2,general,scalar)
vernier_random_kernels(nvidia_ptx 101 50 ptx-auto,ptx-scalar)
set(seed 151)
foreach(gpu IN LISTS VERNIER_SIMULATED_GPUS VERNIER_FURTHER_GPUS)
  vernier_random_kernels(${gpu} ${seed} 50 ${gpu})
  math(EXPR seed "${seed} + 50")
endforeach()
