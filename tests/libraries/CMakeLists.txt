# Thrust, CUB and libcu++, as Debian has them. They take long to compile, so one GPU of each wave size has to do.
vernier_cuda_program(libraries EXCLUDE_FROM_ALL SOURCES cub.cu libcudacxx.cu thrust.cu
  OPTIONS -std=c++17 -arch=gfx1030,gfx90a --extended-lambda LIBRARIES GTest::gmock GTest::gtest_main)
add_dependencies(tests libraries)

vernier_test(libraries.host COMMAND libraries ENVIRONMENT SCALE_DEVICE=host)
foreach(gpu gfx1030 gfx90a)
  vernier_simulated_test(libraries.${gpu} ${gpu} COMMAND $<TARGET_FILE:libraries>)
endforeach()
