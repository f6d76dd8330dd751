# The kernel's kfd_ioctl.h includes <drm/drm.h>, which Debian ships only as libdrm's.
file(CREATE_LINK ${VERNIER_DRM_INCLUDE} ${CMAKE_CURRENT_BINARY_DIR}/drm SYMBOLIC)

add_library(amdsim_machine OBJECT machine.cpp)

# Tests link this too.
add_library(amdsim_images STATIC images/format.cpp images/image.cpp images/layout.cpp images/sampler.cpp images/swizzle.cpp)
target_link_libraries(amdsim_images PUBLIC vernier_common)

add_library(amdsim_driver MODULE
  gpu/address_space.cpp
  gpu/compute_queue.cpp
  gpu/dispatch.cpp
  gpu/dispatch_setup.cpp
  gpu/gpu.cpp
  gpu/residency.cpp
  gpu/scalar_cache.cpp
  gpu/sdma_queue.cpp
  isa/atomics.cpp
  isa/code_cache.cpp
  isa/comparisons.cpp
  isa/control.cpp
  isa/cross_lane.cpp
  isa/division_steps.cpp
  isa/dpp.cpp
  isa/float_arithmetic.cpp
  isa/formatted_buffers.cpp
  isa/image_operands.cpp
  isa/images.cpp
  isa/instruction.cpp
  isa/integer_arithmetic.cpp
  isa/operands.cpp
  isa/places.cpp
  isa/sampling.cpp
  isa/scalar_arithmetic.cpp
  isa/scalar_floats.cpp
  isa/transfers.cpp
  isa/wave.cpp
  kernel/buffers.cpp
  kernel/dmabufs.cpp
  kernel/driver.cpp
  kernel/events.cpp
  kernel/host_memory.cpp
  kernel/libc.cpp
  kernel/libdrm.cpp
  kernel/svm.cpp)
target_include_directories(amdsim_driver SYSTEM PRIVATE 
  ${LLVM_INCLUDE_DIRS} ${VERNIER_DRM_INCLUDE} ${CMAKE_CURRENT_BINARY_DIR})
# Each instruction rounds by itself.
target_compile_options(amdsim_driver PRIVATE -ffp-contract=off)
# LLVM is linked in and hidden, since Mesa and HIP bring other versions into the same process.
# It is named by its files, whose CMake targets would ask for libraries that the disassembler does not use.
set(llvm_parts AMDGPUDisassembler AMDGPUDesc AMDGPUUtils AMDGPUInfo MCDisassembler MC Core Remarks BitstreamReader
  BinaryFormat DebugInfoDWARFLowLevel TargetParser Support Demangle)
list(TRANSFORM llvm_parts REPLACE ".+" "${LLVM_LIBRARY_DIR}/libLLVM\\0.a")
target_link_libraries(amdsim_driver PRIVATE amdsim_images amdsim_machine vernier_common Threads::Threads ${llvm_parts})
target_link_options(amdsim_driver PRIVATE LINKER:--gc-sections LINKER:--as-needed)
vernier_exports(amdsim_driver ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

add_executable(amdsim launcher/main.cpp launcher/topology.cpp)
target_link_libraries(amdsim PRIVATE amdsim_machine vernier_common)
add_dependencies(amdsim amdsim_driver)
add_dependencies(tests amdsim)

set_target_properties(amdsim_driver PROPERTIES OUTPUT_NAME amdsim LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
set_target_properties(amdsim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_executable(amdsim_image_tests images/layout_test.cpp images/sampler_test.cpp)
target_compile_definitions(amdsim_image_tests PRIVATE ANSWERS="${CMAKE_CURRENT_SOURCE_DIR}/images/addrlib_answers.txt")
target_link_libraries(amdsim_image_tests PRIVATE amdsim_images GTest::gmock GTest::gtest_main)
add_dependencies(tests amdsim_image_tests)
vernier_test(simulator.images COMMAND amdsim_image_tests)

add_subdirectory(clients)
