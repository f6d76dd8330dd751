# Public headers
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/include include/*)
set(copies)
foreach(header IN LISTS headers)
  add_custom_command(OUTPUT ${VERNIER_INCLUDE}/${header}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/include/${header} ${VERNIER_INCLUDE}/${header}
    DEPENDS include/${header}
    COMMENT "Copying ${header}"
    VERBATIM)
  list(APPEND copies ${VERNIER_INCLUDE}/${header})
endforeach()
include(header_aliases.cmake)
add_custom_target(headers DEPENDS ${copies})
add_dependencies(toolkit headers)

# What NVRTC and nvcc read before each program, precompiled for the usual options.
set(commands COMMAND ${CMAKE_COMMAND} -E rm -rf ${VERNIER_DEVICELIB}/preludes)
foreach(option -std=c++11 -std=c++14 -std=c++17 -std=c++20 --use_fast_math)
  list(APPEND commands COMMAND nvcc --nvrtc -std=c++17 ${option} --precompile-prelude -ptx -x cu /dev/null)
endforeach()
foreach(standard "" -std=c++17 -std=c++20)
  foreach(side -ptx -c "-c;-O2" "-c;-O3")
    list(APPEND commands COMMAND ${CMAKE_COMMAND} -E env --unset=NVCC_PREPEND_FLAGS --unset=NVCC_APPEND_FLAGS --unset=CPATH
      --unset=CPLUS_INCLUDE_PATH $<TARGET_FILE:nvcc> -arch=host ${standard} --precompile-prelude ${side} -x cu /dev/null)
  endforeach()
endforeach()
add_custom_command(OUTPUT preludes.made ${commands} COMMAND ${CMAKE_COMMAND} -E touch preludes.made
  DEPENDS nvcc dialect ${copies} COMMENT "Precompiling the headers of NVRTC and nvcc" VERBATIM)
add_custom_target(preludes DEPENDS preludes.made)
add_dependencies(preludes headers)
add_dependencies(toolkit preludes)

add_library(vernier_api INTERFACE)
target_include_directories(vernier_api SYSTEM INTERFACE include ${VERNIER_INCLUDE})

# Compiles the files that a launch passes through as one, and lets them inline into each other. In them,
# `noinline` keeps what is rare out of that path.
function(vernier_launch_path target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP launch)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_launch_cxx.cxx
    PROPERTIES COMPILE_OPTIONS "-fno-plt;$<$<CXX_COMPILER_ID:Clang>:-mllvm=-inline-threshold=1500>")
endfunction()

add_subdirectory(calls)
add_subdirectory(device)

# The one runtime instance of a process. The libraries that programs link only forward to it.
add_library(vernier SHARED
  ${VERNIER_GENERATED_SOURCES}
  api/call_configurations.cpp
  api/controls.cpp
  api/cuda_13.cpp
  api/devices.cpp
  api/errors.cpp
  api/face.cpp
  api/stepwise_launches.cpp
  calls/driver_functions.cpp
  calls/entry_point.cpp
  calls/hooks.cpp
  calls/last_error.cpp
  calls/throwing.cpp
  core/contexts/context.cpp
  core/graphics/external.cpp
  core/graphics/external_layouts.cpp
  core/graphics/graphics.cpp
  core/graphics/importing.cpp
  core/graphics/kept_mapping.cpp
  core/graphs/capture.cpp
  core/graphs/conditionals.cpp
  core/graphs/executable.cpp
  core/graphs/graph.cpp
  core/graphs/lanes.cpp
  core/graphs/stream_values.cpp
  core/graphs/submit.cpp
  core/graphs/work.cpp
  core/handles/provenance.cpp
  core/images/array.cpp
  core/images/formats.cpp
  core/images/image_objects.cpp
  core/images/reference.cpp
  core/memory/allocations.cpp
  core/memory/copies.cpp
  core/memory/graph_memory.cpp
  core/memory/ipc.cpp
  core/memory/kept_buffers.cpp
  core/memory/pool.cpp
  core/memory/quarantine.cpp
  core/memory/spares.cpp
  core/memory/virtual_memory.cpp
  core/modules/family.cpp
  core/modules/fat_binary.cpp
  core/modules/launch.cpp
  core/modules/launch_room.cpp
  core/modules/loaded_module.cpp
  core/modules/managed_variables.cpp
  core/modules/module.cpp
  core/modules/module_code.cpp
  core/modules/module_image.cpp
  core/modules/nvidia_builds.cpp
  core/modules/occupancy.cpp
  core/modules/program.cpp
  core/modules/programs.cpp
  core/modules/references.cpp
  core/operations/contexts/contexts.cpp
  core/operations/contexts/devices.cpp
  core/operations/contexts/limits.cpp
  core/operations/contexts/peers.cpp
  core/operations/graphics/external_memory.cpp
  core/operations/graphics/external_semaphores.cpp
  core/operations/graphics/frames.cpp
  core/operations/graphics/gl.cpp
  core/operations/graphics/resources.cpp
  core/operations/graphs/any_node.cpp
  core/operations/graphs/capture.cpp
  core/operations/graphs/conditionals.cpp
  core/operations/graphs/executables.cpp
  core/operations/graphs/graphs.cpp
  core/operations/graphs/nodes.cpp
  core/operations/graphs/user_objects.cpp
  core/operations/images/arrays.cpp
  core/operations/images/image_objects.cpp
  core/operations/images/references.cpp
  core/operations/memory/advice.cpp
  core/operations/memory/allocations.cpp
  core/operations/memory/bad_free.cpp
  core/operations/memory/batch_copies.cpp
  core/operations/memory/copies.cpp
  core/operations/memory/copy_work.cpp
  core/operations/memory/fills.cpp
  core/operations/memory/ipc.cpp
  core/operations/memory/live_allocations.cpp
  core/operations/memory/ordered_allocations.cpp
  core/operations/memory/pools.cpp
  core/operations/memory/queries.cpp
  core/operations/memory/virtual_memory.cpp
  core/operations/modules/compile_log.cpp
  core/operations/modules/functions.cpp
  core/operations/modules/launches.cpp
  core/operations/modules/linker.cpp
  core/operations/modules/modules.cpp
  core/operations/modules/registration.cpp
  core/operations/modules/stored_launches.cpp
  core/operations/streams/events.cpp
  core/operations/streams/streams.cpp
  core/operations/streams/values.cpp
  core/runtime.cpp
  core/streams/capture_state.cpp
  core/streams/event.cpp
  core/streams/launch_attributes.cpp
  core/streams/shared_timeline.cpp
  core/streams/stream.cpp
  core/streams/stream_group.cpp
  core/streams/work_listeners.cpp
  driver/any_node.cpp
  driver/array_formats.cpp
  driver/arrays.cpp
  driver/copies.cpp
  driver/devices.cpp
  driver/face.cpp
  driver/graph_nodes.cpp
  driver/graphics.cpp
  driver/graphs.cpp
  driver/launch_attributes.cpp
  driver/launches.cpp
  driver/memory.cpp
  driver/modules.cpp
  driver/references.cpp
  driver/start.cpp
  driver/textures.cpp
  fatbin/fatbins.cpp
  jit_link/links.cpp
  jit_link/options.cpp
  nvrtc/compilation.cpp
  nvrtc/options.cpp
  nvrtc/programs.cpp
  nvvm/programs.cpp
  ptx_compiler/compilers.cpp
  ptx_compiler/options.cpp
  observers/api_log.cpp
  observers/leaks.cpp
  observers/sanitizer/access_history.cpp
  observers/sanitizer/block_order.cpp
  observers/sanitizer/checked_queue.cpp
  observers/sanitizer/findings.cpp
  observers/sanitizer/heap_blocks.cpp
  observers/sanitizer/initcheck.cpp
  observers/sanitizer/memcheck.cpp
  observers/sanitizer/race_finder.cpp
  observers/sanitizer/racecheck.cpp
  observers/sanitizer/regions.cpp
  observers/sanitizer/sanitizer.cpp
  observers/sanitizer/shadow.cpp
  observers/sanitizer/stream_order.cpp
  observers/sanitizer/synccheck.cpp
  observers/sanitizer/tools.cpp
  observers/sanitizer/work.cpp
  observers/timeline/event.cpp
  observers/timeline/json_string.cpp
  observers/timeline/nvtx.cpp
  observers/timeline/recording.cpp
  observers/timeline/summary.cpp
  observers/timeline/timed_work.cpp
  observers/timeline/timeline.cpp
  observers/timeline/trace_file.cpp
  observers/work_log.cpp)
vernier_launch_path(vernier
  ${VERNIER_GENERATED}/entry_points/launches.cpp api/face.cpp calls/entry_point.cpp core/runtime.cpp
  core/operations/modules/launches.cpp core/graphs/submit.cpp core/modules/launch.cpp core/modules/programs.cpp
  core/streams/capture_state.cpp core/streams/stream.cpp core/streams/stream_group.cpp api/call_configurations.cpp)
target_compile_definitions(vernier PRIVATE __VERNIER_ALL_VERSIONS)
target_link_libraries(vernier PRIVATE vernier_device vernier_unpacking nlohmann_json::nlohmann_json ${VERNIER_BACKTRACE})
target_include_directories(vernier SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/backtrace ${VERNIER_BOOST_HEADERS})
# The header lies among GCC's own, which another compiler must not see.
cmake_path(REPLACE_FILENAME VERNIER_BACKTRACE include/backtrace.h OUTPUT_VARIABLE backtrace_header)
configure_file(${backtrace_header} backtrace/backtrace.h COPYONLY)
set_target_properties(vernier PROPERTIES SOVERSION 1)
vernier_toolkit_target(vernier)
vernier_exports(vernier ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

add_subdirectory(forwarder)
