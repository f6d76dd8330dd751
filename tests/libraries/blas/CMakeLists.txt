vernier_files(sources *_test.cpp)
vernier_library_suite(blas SOURCES ${sources} model.cpp LIBRARIES cublas KERNELS * SIMULATED Calls.*:Few/*)

vernier_cuda_program(blas_legacy SOURCES legacy.c LIBRARIES cublas)
vernier_test(libraries.blas.legacy COMMAND blas_legacy ENVIRONMENT SCALE_DEVICE=host ${cache})

vernier_cuda_program(blas_busy SOURCES busy.c LIBRARIES cublas)
foreach(case streams exit)
  vernier_test(libraries.blas.busy.${case} COMMAND blas_busy ${case} ENVIRONMENT SCALE_DEVICE=host ${cache})
endforeach()
vernier_cuda_program(blas_busy_beside_openblas SOURCES busy.c LIBRARIES -Wl,--no-as-needed -l:libopenblas.so.0 cublas)
vernier_test(libraries.blas.busy.exit_beside_openblas COMMAND blas_busy_beside_openblas exit ENVIRONMENT SCALE_DEVICE=host ${cache})

add_library(fortran_blas MODULE fortran_blas.cpp)
target_link_libraries(fortran_blas PRIVATE cublas cudart_static)
target_compile_options(fortran_blas PRIVATE -O0)
set(reference ${CMAKE_CURRENT_SOURCE_DIR}/reference $<TARGET_FILE:fortran_blas>)
vernier_test(libraries.blas.reference COMMAND ${reference} ENVIRONMENT SCALE_DEVICE=host ${cache})
vernier_test(libraries.blas.reference.kernels COMMAND ${reference}
  ENVIRONMENT SCALE_DEVICE=host SCALE_LIBRARY_PATH=kernels ${cache})
