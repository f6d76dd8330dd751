# These use the toolkit as a user does, from a shell.
add_executable(tool_tests EXCLUDE_FROM_ALL
  amd_code_test.cpp
  demo_test.cpp
  independence_test.cpp
  kernel_generator.cpp
  kernel_paths_test.cpp
  nvcc_test.cpp
  random_kernels_test.cpp
  runtime_test.cpp
  scaleenv_test.cpp
  shell.cpp)
target_link_libraries(tool_tests PRIVATE vernier_common GTest::gmock GTest::gtest_main)
set_property(SOURCE shell.cpp PROPERTY COMPILE_DEFINITIONS
  VERNIER_SOURCE="${PROJECT_SOURCE_DIR}" VERNIER_BUILD="${PROJECT_BINARY_DIR}" VERNIER_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
add_dependencies(tool_tests toolkit hello reaction_diffusion as_state_machines)
add_dependencies(tests tool_tests)

foreach(suite AmdCode Demo Independence KernelPaths Nvcc RandomKernels Runtime Scaleenv)
  vernier_test(tools.${suite} COMMAND tool_tests --gtest_filter=${suite}.*)
endforeach()
set_property(TEST tools.Demo PROPERTY RESOURCE_LOCK xvfb)
