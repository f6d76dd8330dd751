vernier_files(sources *.cu)

# Building the suite also compiles every kernel of it for each simulated GPU.
string(JOIN "," gpus ${VERNIER_SIMULATED_GPUS} ${VERNIER_FURTHER_GPUS})
vernier_cuda_test_objects(objects conformance SOURCES ${sources} OPTIONS -arch=${gpus} --extended-lambda)
vernier_cuda_suite(conformance SOURCES ${objects})

# Each file is also a program by itself, so that one test can be run without building the others.
list(FILTER sources EXCLUDE REGEX "/gate.cu$")
foreach(source IN LISTS sources)
  cmake_path(GET source STEM part)
  vernier_cuda_suite(conformance_${part} SOURCES conformance.${part}.o conformance.gate.o)
  set_property(TARGET conformance_${part} PROPERTY VERNIER_TEST_FILES ${source})
  vernier_test(conformance.${part}.host COMMAND conformance_${part} ENVIRONMENT SCALE_DEVICE=host)
endforeach()
foreach(part memory streams warps)
  vernier_simulated_test(conformance.${part}.gfx1030 gfx1030 COMMAND $<TARGET_FILE:conformance_${part}>)
  vernier_quick_tests(conformance.${part}.host conformance.${part}.gfx1030)
endforeach()
vernier_quick_tests(conformance.graphs.host)

# Fibers would take minutes to start 2^32 threads.
set(not_as_fibers Indices.AGridCanHave*)
vernier_test(conformance.host COMMAND conformance ENVIRONMENT SCALE_DEVICE=host SCALE_HOST_PATH=auto)
vernier_test(conformance.host.avx2 COMMAND conformance ENVIRONMENT SCALE_DEVICE=host SCALE_HOST_PATH=avx2)
vernier_test(conformance.host.scalar COMMAND conformance --gtest_filter=-${not_as_fibers}
  ENVIRONMENT SCALE_DEVICE=host SCALE_HOST_PATH=scalar)

find_program(VERNIER_QEMU qemu-x86_64 REQUIRED)
# A death test would start its child outside the emulator, and the scalar run above has those.
vernier_test(conformance.host.without_avx2
  COMMAND ${VERNIER_QEMU} -cpu Nehalem $<TARGET_FILE:conformance>
    --gtest_filter=-Faults.*:SurfaceEdges.ByDefault*:${not_as_fibers}
  ENVIRONMENT SCALE_DEVICE=host)

foreach(gpu IN LISTS VERNIER_SIMULATED_GPUS)
  vernier_simulated_test(conformance.${gpu} ${gpu} OPTIONS --two-gpus COMMAND $<TARGET_FILE:conformance>)
  # With a large BAR, ROCr reaches VRAM by other means, and the GPUs can reach each other.
  vernier_simulated_test(conformance.${gpu}.large_bar ${gpu} OPTIONS --two-gpus --large-bar
    COMMAND $<TARGET_FILE:conformance> --gtest_filter=Copies.*:Devices.*:Memory.*:Peers.*:Printf.*:Volumes.*)
endforeach()

foreach(gpu IN LISTS VERNIER_FURTHER_GPUS)
  vernier_simulated_test(conformance.${gpu} ${gpu} OPTIONS --two-gpus COMMAND $<TARGET_FILE:conformance>)
endforeach()

vernier_test(conformance.hardware
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/on_gpu $<TARGET_FILE:scaleinfo> $<TARGET_FILE:conformance>
  ENVIRONMENT SCALE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache)
