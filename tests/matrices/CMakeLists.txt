# Each shape and type of the matrix instructions against plain arithmetic. That is much to compile, so the GPUs are
# those with matrix units, where the forms that those lack also test the shuffles.
vernier_files(sources *.cu)
vernier_cuda_suite(matrices SOURCES ${sources} OPTIONS -arch=gfx1100,gfx1201,gfx90a,gfx942)
vernier_test(matrices.host COMMAND matrices ENVIRONMENT SCALE_DEVICE=host)
foreach(path avx2 scalar)
  vernier_test(matrices.host.${path} COMMAND matrices ENVIRONMENT SCALE_DEVICE=host SCALE_HOST_PATH=${path})
endforeach()
foreach(gpu gfx1100 gfx1201 gfx90a gfx942)
  vernier_simulated_test(matrices.${gpu} ${gpu} COMMAND $<TARGET_FILE:matrices>)
endforeach()

# What `nvcc -ptx` makes of <mma.h>. Each kernel is compiled when it runs, so a few have to do.
vernier_cuda_suite(matrices_ptx SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/wmma.cu OPTIONS --embed-ptx)
vernier_test(matrices.ptx COMMAND matrices_ptx --gtest_filter=*_f16_f32_*:*_f64_*:*_s4_*:*_b1_*:*Loops*
  ENVIRONMENT SCALE_DEVICE=host SCALE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache)
