find_package(benchmark REQUIRED)
find_package(OpenCL REQUIRED)

vernier_cuda_program(bench EXCLUDE_FROM_ALL
  SOURCES main.cpp on_opencl.cpp on_vernier.cu workloads.cpp
  LIBRARIES benchmark::benchmark OpenCL::OpenCL)
add_dependencies(tests bench)

# The speeds are not judged here, only the results.
vernier_test(bench.results COMMAND bench --check-only ENVIRONMENT SCALE_DEVICE=host)

find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
vernier_cuda_program(map_and_unmap EXCLUDE_FROM_ALL SOURCES map_and_unmap.cpp LIBRARIES OpenGL::OpenGL OpenGL::EGL)
add_dependencies(tests map_and_unmap)
