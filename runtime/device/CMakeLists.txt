# The AMD device's own kernels, for every target, so that it needs no compiler to copy and fill.
get_property(compiler_inputs GLOBAL PROPERTY VERNIER_DEVICELIB_FILES)
add_custom_command(OUTPUT transfer_kernels.fatbin
  COMMAND nvcc -std=c++20 -I${PROJECT_SOURCE_DIR} -arch=${VERNIER_AMD_TARGETS}
    -fatbin ${CMAKE_CURRENT_SOURCE_DIR}/amd/transfer_kernels.cu -o transfer_kernels.fatbin
  DEPENDS amd/transfer_kernels.cu amd/transfer_kernels.h nvcc ${compiler_inputs}
  VERBATIM)
add_custom_command(OUTPUT embedded_kernels.o
  COMMAND ${VERNIER_CLANG} --cuda-path=/nonexistent -Qunused-arguments
    -c ${CMAKE_CURRENT_SOURCE_DIR}/amd/embedded_kernels.s -o embedded_kernels.o
  DEPENDS amd/embedded_kernels.s transfer_kernels.fatbin
  VERBATIM)

add_library(vernier_device STATIC
  amd/amd_device.cpp
  amd/amd_queue.cpp
  amd/amd_virtual_space.cpp
  amd/architecture.cpp
  amd/channel.cpp
  amd/clocks.cpp
  amd/copy_engines.cpp
  amd/discovery.cpp
  amd/dispatch.cpp
  amd/fault_table.cpp
  amd/foreign_dmabufs.cpp
  amd/hardware_queues.cpp
  amd/heap.cpp
  amd/host_ranges.cpp
  amd/image_records.cpp
  amd/image_registry.cpp
  amd/kernel_arguments.cpp
  amd/kfd.cpp
  amd/managed_memory.cpp
  amd/memory_server.cpp
  amd/modifiers.cpp
  amd/module.cpp
  amd/platform.cpp
  amd/poller.cpp
  amd/pools.cpp
  amd/properties.cpp
  amd/reports.cpp
  amd/rocr.cpp
  amd/rocr_search.cpp
  amd/sampler.cpp
  amd/scratch.cpp
  amd/sequence.cpp
  amd/svm.cpp
  amd/system_memory.cpp
  amd/transfers.cpp
  command_thread.cpp
  discovery.cpp
  disk_cache.cpp
  faults.cpp
  host/block_runner.cpp
  host/fibers.cpp
  host/host_device.cpp
  host/host_memory.cpp
  host/host_module.cpp
  host/host_queue.cpp
  host/host_virtual_space.cpp
  host/reports.cpp
  host/residency.cpp
  host/variants.cpp
  host/warp_order.cpp
  host/wild_pointers.cpp
  host/worker_pool.cpp
  helper.cpp
  image_record.cpp
  jit.cpp
  printing.cpp
  properties.cpp
  released_code.cpp
  reserving.cpp
  rows.cpp
  symbols.cpp
  threads.cpp
  troubles.cpp
  embedded_kernels.o)
vernier_launch_path(vernier_device amd/amd_queue.cpp amd/dispatch.cpp amd/hardware_queues.cpp amd/pools.cpp amd/sequence.cpp)
target_include_directories(vernier_device SYSTEM PRIVATE ${VERNIER_ROCR_HEADERS} ${VERNIER_XXHASH_HEADERS})
target_link_libraries(vernier_device PUBLIC vernier_common vernier_api Threads::Threads ${VERNIER_BOOST_CONTEXT})
