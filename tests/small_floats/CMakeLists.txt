# The floats of 16 bits and fewer, bit for bit.
vernier_files(sources *.cu)
set(gpus ${VERNIER_SIMULATED_GPUS} ${VERNIER_FURTHER_GPUS})
string(JOIN "," targets ${gpus})
vernier_cuda_suite(small_floats SOURCES ${sources} OPTIONS -arch=${targets})

set(on_device --gtest_filter=-*InHostCode)
vernier_test(small_floats.host COMMAND small_floats ENVIRONMENT SCALE_DEVICE=host SCALE_HOST_PATH=auto)
vernier_test(small_floats.host.avx2 COMMAND small_floats ${on_device} ENVIRONMENT SCALE_DEVICE=host SCALE_HOST_PATH=avx2)
vernier_test(small_floats.host.scalar COMMAND small_floats ${on_device}
  ENVIRONMENT SCALE_DEVICE=host SCALE_HOST_PATH=scalar)
foreach(gpu IN LISTS gpus)
  vernier_simulated_test(small_floats.${gpu} ${gpu} COMMAND $<TARGET_FILE:small_floats> ${on_device})
endforeach()
