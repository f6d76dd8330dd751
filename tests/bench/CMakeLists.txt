find_package(benchmark REQUIRED)
find_package(OpenCL REQUIRED)

set(VERNIER_HOST_OPTIMIZATION -O2)
vernier_cuda_program(measure
  SOURCES measure.cpp on_cpu.cpp on_pocl.cpp on_vernier.cu workloads.cpp
  LIBRARIES vernier_common benchmark::benchmark OpenCL::OpenCL ${VERNIER_OPENMP})
target_compile_options(measure PRIVATE -fopenmp)
target_compile_definitions(measure PRIVATE VERNIER_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels.inc")

add_executable(run_module run_module.cpp workloads.cpp)
target_link_libraries(run_module PRIVATE vernier_common cuda)

# The speeds are not judged here, only the results.
vernier_test(bench.results COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/host ${PROJECT_BINARY_DIR} --check NEEDS toolkit measure)
vernier_test(bench.applications COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/applications/run ${PROJECT_BINARY_DIR} --check NEEDS toolkit)
vernier_test(bench.general_path COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/general_path ${PROJECT_BINARY_DIR} --check NEEDS toolkit)

find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
vernier_cuda_program(map_and_unmap SOURCES map_and_unmap.cpp LIBRARIES OpenGL::OpenGL OpenGL::EGL)
add_dependencies(tests map_and_unmap)

add_subdirectory(libraries)
