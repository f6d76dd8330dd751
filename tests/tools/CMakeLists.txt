# These use the toolkit as a user does, from a shell. Each file NAME_test.cpp is the test tools.NAME.

add_library(test_shell STATIC shell.cpp)
target_compile_options(test_shell PRIVATE ${VERNIER_HOST_OPTIMIZATION})
target_link_libraries(test_shell PUBLIC vernier_common GTest::gmock)
set_property(SOURCE shell.cpp PROPERTY COMPILE_DEFINITIONS
  VERNIER_SOURCE="${PROJECT_SOURCE_DIR}" VERNIER_BUILD="${PROJECT_BINARY_DIR}" VERNIER_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")

vernier_files(sources *_test.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM program)
  string(REGEX REPLACE "_test$" "" name ${program})
  vernier_suite(${program} SOURCES ${source} LIBRARIES test_shell ${VERNIER_STB_LIBRARY})
  target_include_directories(${program} SYSTEM PRIVATE ${VERNIER_STB})
  vernier_test(tools.${name} COMMAND ${program} NEEDS toolkit amdsim hello)
  vernier_slow_tests(tools.${name})
endforeach()

set(samples heat particles post_processing reaction_diffusion vulkan_image)
add_dependencies(needs.tools.amd_runtime conformance_memory ${samples})
add_dependencies(needs.tools.demo ${samples})
add_dependencies(needs.tools.docs vernier-opt ${samples})
add_dependencies(needs.tools.production heat)
add_dependencies(needs.tools.random_kernels as_state_machines random_kernels)
add_dependencies(needs.tools.released graphics_stand_ins)
add_dependencies(needs.tools.sanitizer checked_initcheck checked_memcheck checked_racecheck checked_synccheck)
add_dependencies(needs.tools.simulator simulator_clients)
vernier_cuda_program(timeline_scenes SOURCES timeline/scenes.cu OPTIONS -arch=gfx1030,host)
add_dependencies(needs.tools.timeline timeline_scenes reaction_diffusion)
set_property(TEST tools.demo PROPERTY RESOURCE_LOCK xvfb)

vernier_test(tools.layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers ${PROJECT_SOURCE_DIR})
vernier_quick_tests(tools.layers tools.scaleenv)
