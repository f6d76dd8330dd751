# Plain CUDA, like the conformance suite. Most of these kernels are state machines on AMD GPUs, which take long to
# compile, so one GPU of each wave size has to do. The two also differ in how they address a stack.
vernier_files(sources *.cu)
vernier_cuda_suite(stops SOURCES ${sources} OPTIONS -arch=gfx1100,gfx90a)

vernier_test(stops.host COMMAND stops ENVIRONMENT SCALE_DEVICE=host SCALE_HOST_PATH=auto)
vernier_test(stops.host.scalar COMMAND stops ENVIRONMENT SCALE_DEVICE=host SCALE_HOST_PATH=scalar)
foreach(gpu gfx1100 gfx90a)
  vernier_simulated_test(stops.${gpu} ${gpu} COMMAND $<TARGET_FILE:stops>)
endforeach()
