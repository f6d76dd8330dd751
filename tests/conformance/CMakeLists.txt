# Building the suite also compiles every kernel of it for each AMD target.
vernier_cuda_program(conformance EXCLUDE_FROM_ALL
  SOURCES atomics.cu barriers.cu control_flow.cu indices.cu intrinsics.cu language.cu launches.cu math.cu memory.cu
    progress.cu reports.cu streams.cu surfaces.cu warps.cu
  OPTIONS -arch=${VERNIER_TESTED_GPUS} --extended-lambda
  LIBRARIES GTest::gmock GTest::gtest_main)
add_dependencies(tests conformance)

vernier_test(conformance.host COMMAND conformance ENVIRONMENT SCALE_DEVICE=host SCALE_HOST_PATH=auto)
vernier_test(conformance.host.general COMMAND conformance ENVIRONMENT SCALE_DEVICE=host SCALE_HOST_PATH=general)

find_program(VERNIER_QEMU qemu-x86_64 REQUIRED)
# A death test would start its child outside the emulator, and the general run above has those.
vernier_test(conformance.host.without_avx2
  COMMAND ${VERNIER_QEMU} -cpu Nehalem $<TARGET_FILE:conformance> --gtest_filter=-Faults.*:SurfaceEdges.ByDefault*
  ENVIRONMENT SCALE_DEVICE=host)
