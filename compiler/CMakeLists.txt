add_subdirectory(devicelib)

configure_file(support/tools.h.in ${CMAKE_CURRENT_BINARY_DIR}/generated/compiler/support/tools.h)

add_library(vernier_compiler STATIC
  amdgpu/backend.cpp
  amdgpu/faults.cpp
  amdgpu/resource_usage.cpp
  amdgpu/retarget.cpp
  amdgpu/selection.cpp
  amdgpu/shuffles.cpp
  amdgpu/state_machine.cpp
  analysis/barriers.cpp
  analysis/block_order.cpp
  analysis/divergence.cpp
  analysis/likely_strides.cpp
  analysis/lockstep.cpp
  analysis/shapes.cpp
  analysis/spin_loops.cpp
  host/backend.cpp
  host/context_access.cpp
  host/debug_info.cpp
  host/descriptors.cpp
  host/division_guards.cpp
  host/entry_points.cpp
  host/gang_loop.cpp
  host/general_path.cpp
  host/lanes.cpp
  host/local_arrays.cpp
  host/mask_registers.cpp
  host/math_libraries.cpp
  host/phases.cpp
  host/shared_layout.cpp
  host/store_groups.cpp
  host/vector_path.cpp
  host/vectorizer.cpp
  host/widen_addresses.cpp
  host/widen_atomics.cpp
  host/widen_calls.cpp
  host/widen_division.cpp
  host/widen_memory.cpp
  host/widen_prefetches.cpp
  host/widener.cpp
  lower/arithmetic.cpp
  lower/calls.cpp
  lower/fault_sites.cpp
  lower/interface.cpp
  lower/lower.cpp
  lower/managed.cpp
  lower/math_functions.cpp
  lower/nvvm.cpp
  lower/pointers.cpp
  lower/primitives.cpp
  lower/simplify.cpp
  lower/unsupported.cpp
  nvcc/commands.cpp
  nvcc/device_code.cpp
  nvcc/device_link.cpp
  nvcc/driver.cpp
  nvcc/host_side.cpp
  nvcc/option_table.cpp
  nvcc/options.cpp
  nvcc/ptx_input.cpp
  nvcc/ptx_output.cpp
  nvcc/static_variables.cpp
  nvcc/targets.cpp
  nvcc/words.cpp
  ptx/adapters.cpp
  ptx/calls.cpp
  ptx/conversions.cpp
  ptx/data_type.cpp
  ptx/declarations.cpp
  ptx/emitter.cpp
  ptx/expressions.cpp
  ptx/floats.cpp
  ptx/functions.cpp
  ptx/images.cpp
  ptx/initialisers.cpp
  ptx/inline_assembly.cpp
  ptx/integers.cpp
  ptx/library_calls.cpp
  ptx/line_table.cpp
  ptx/linker.cpp
  ptx/memory.cpp
  ptx/module.cpp
  ptx/operands.cpp
  ptx/parser.cpp
  ptx/readable_names.cpp
  ptx/scanner.cpp
  ptx/source_text.cpp
  ptx/symbols.cpp
  ptx/threads.cpp
  ptx/variables.cpp
  ptx/video.cpp
  support/bitcode.cpp
  support/call_graph.cpp
  support/elf_sections.cpp
  support/machine_code.cpp
  support/passes.cpp
  support/process.cpp
  support/resume_points.cpp
  support/rewrite.cpp
  support/side_job.cpp
  support/source_errors.cpp
  support/toolkit.cpp)
target_include_directories(vernier_compiler PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(vernier_compiler SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(vernier_compiler PUBLIC vernier_common LLVM)

# Its symbols come from the clang that loads it.
add_library(dialect MODULE dialect/loose_syntax.cpp dialect/plugin.cpp)
target_include_directories(dialect SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
set_target_properties(dialect PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${VERNIER_DEVICELIB} CXX_VISIBILITY_PRESET default)

add_executable(nvcc nvcc/main.cpp)
target_link_libraries(nvcc PRIVATE vernier_compiler)
add_dependencies(nvcc devicelib dialect headers)
vernier_toolkit_target(nvcc)
set_property(TARGET nvcc PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)

add_executable(vernier-jit jit/main.cpp)
target_link_libraries(vernier-jit PRIVATE vernier_compiler)
add_dependencies(vernier-jit devicelib dialect)
vernier_toolkit_target(vernier-jit)
set_target_properties(vernier-jit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${VERNIER_LIBEXEC} INSTALL_RPATH_USE_LINK_PATH ON)
