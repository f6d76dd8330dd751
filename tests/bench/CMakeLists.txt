find_package(benchmark REQUIRED)
find_package(OpenCL REQUIRED)

vernier_cuda_program(bench EXCLUDE_FROM_ALL
  SOURCES main.cpp on_opencl.cpp on_vernier.cu workloads.cpp
  LIBRARIES benchmark::benchmark OpenCL::OpenCL)
add_dependencies(tests bench)

# The speeds are not judged here, only the results.
vernier_test(bench.results COMMAND bench --check-only ENVIRONMENT SCALE_DEVICE=host)
