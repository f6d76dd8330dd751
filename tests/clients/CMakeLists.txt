# ./dev installs these for the tests. `./dev clients` runs the others too.
foreach(client cuda_bindings numba pycuda)
  vernier_test(clients.${client} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_BINARY_DIR} ${client} NEEDS toolkit)
endforeach()
