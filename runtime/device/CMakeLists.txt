# The AMD device's own kernels, for every target, so that it needs no compiler to copy and fill.
get_property(compiler_inputs GLOBAL PROPERTY VERNIER_DEVICELIB_FILES)
add_custom_command(OUTPUT transfer_kernels.fatbin
  COMMAND nvcc -std=c++20 -I${PROJECT_SOURCE_DIR} -arch=${VERNIER_AMD_TARGETS}
    -fatbin ${CMAKE_CURRENT_SOURCE_DIR}/amd/streams/transfer_kernels.cu -o transfer_kernels.fatbin
  DEPENDS amd/streams/transfer_kernels.cu amd/streams/transfer_kernels.h nvcc ${compiler_inputs}
  VERBATIM)
add_custom_command(OUTPUT embedded_kernels.o
  COMMAND ${VERNIER_CLANG} --cuda-path=/nonexistent -Qunused-arguments
    -c ${CMAKE_CURRENT_SOURCE_DIR}/amd/streams/embedded_kernels.s -o embedded_kernels.o
  DEPENDS amd/streams/embedded_kernels.s transfer_kernels.fatbin
  VERBATIM)

add_library(vernier_device STATIC
  amd/amd_device.cpp
  amd/streams/amd_queue.cpp
  amd/memory/amd_virtual_space.cpp
  amd/vendor/architecture.cpp
  amd/modules/channel.cpp
  amd/vendor/clocks.cpp
  amd/queues/copy_engines.cpp
  amd/discovery.cpp
  amd/streams/dispatch.cpp
  amd/modules/fault_table.cpp
  amd/memory/foreign_dmabufs.cpp
  amd/queues/hardware_queues.cpp
  amd/memory/heap.cpp
  amd/memory/host_ranges.cpp
  amd/image_records.cpp
  amd/images/image_registry.cpp
  amd/queues/kernel_arguments.cpp
  amd/vendor/kfd.cpp
  amd/memory/managed_memory.cpp
  amd/memory/memory_server.cpp
  amd/images/modifiers.cpp
  amd/modules/module.cpp
  amd/platform.cpp
  amd/modules/poller.cpp
  amd/memory/pools.cpp
  amd/vendor/properties.cpp
  amd/modules/reports.cpp
  amd/vendor/rocr.cpp
  amd/vendor/rocr_search.cpp
  amd/images/sampler.cpp
  amd/queues/scratch.cpp
  amd/streams/sequence.cpp
  amd/vendor/svm.cpp
  amd/memory/system_memory.cpp
  amd/streams/transfers.cpp
  command_thread.cpp
  discovery.cpp
  compiling/disk_cache.cpp
  faults.cpp
  host/block_runner.cpp
  host/fiber_switch.cpp
  host/fibers.cpp
  host/gang_scheduler.cpp
  host/gang_stack.cpp
  host/host_device.cpp
  host/host_memory.cpp
  host/host_module.cpp
  host/host_queue.cpp
  host/host_virtual_space.cpp
  host/parked_lanes.cpp
  host/reports.cpp
  host/residency.cpp
  host/variants.cpp
  host/warp_exchange.cpp
  host/warp_order.cpp
  host/wild_pointers.cpp
  host/worker_pool.cpp
  compiling/helper.cpp
  host_path.cpp
  image_record.cpp
  compiling/jit.cpp
  printing.cpp
  properties.cpp
  compiling/released_code.cpp
  reserving.cpp
  rows.cpp
  symbols.cpp
  threads.cpp
  troubles.cpp
  embedded_kernels.o)
vernier_launch_path(vernier_device amd/streams/amd_queue.cpp amd/streams/dispatch.cpp amd/queues/hardware_queues.cpp amd/memory/pools.cpp amd/streams/sequence.cpp)
target_include_directories(vernier_device SYSTEM PRIVATE ${VERNIER_ROCR_HEADERS} ${VERNIER_BOOST_HEADERS} ${VERNIER_XXHASH_HEADERS})
target_link_libraries(vernier_device PUBLIC vernier_common vernier_api Threads::Threads)
