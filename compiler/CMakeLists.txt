add_subdirectory(devicelib)

configure_file(support/tools.h.in ${CMAKE_CURRENT_BINARY_DIR}/generated/compiler/support/tools.h)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  amdgpu/*.cpp analysis/*.cpp application/*.cpp checks/*.cpp host/*.cpp lower/*.cpp nvcc/*.cpp nvvm/*.cpp pipeline/*.cpp ptx/*.cpp support/*.cpp)
list(REMOVE_ITEM sources nvcc/main.cpp)
add_library(vernier_compiler STATIC ${sources})
target_include_directories(vernier_compiler PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(vernier_compiler SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(vernier_compiler PUBLIC vernier_common
  $<IF:$<BOOL:$<TARGET_PROPERTY:VERNIER_STATIC_LLVM>>,static_llvm,LLVM>)

# Its symbols come from the clang that loads it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS dialect/*.cpp)
add_library(dialect MODULE ${sources})
target_include_directories(dialect SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
set_target_properties(dialect PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${VERNIER_DEVICELIB} CXX_VISIBILITY_PRESET default)

add_library(linked_clang OBJECT jit/linked_clang.cpp)
target_link_libraries(linked_clang PRIVATE vernier_compiler static_clang)

add_executable(nvcc nvcc/main.cpp)
target_link_libraries(nvcc PRIVATE vernier_compiler)
add_dependencies(nvcc devicelib dialect headers)
vernier_toolkit_target(nvcc)
set_property(TARGET nvcc PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)

add_executable(bin2c bin2c/main.cpp)
target_link_libraries(bin2c PRIVATE vernier_common)
vernier_toolkit_target(bin2c)

add_executable(clangd clangd/database.cpp clangd/main.cpp)
target_include_directories(clangd PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(clangd PRIVATE vernier_compiler)
vernier_toolkit_target(clangd)
set_property(TARGET clangd PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)

add_executable(vernier-jit jit/jobs.cpp jit/main.cpp jit/nvvm_job.cpp jit/partition.cpp jit/split.cpp)
target_link_libraries(vernier-jit PRIVATE linked_clang $<TARGET_OBJECTS:dialect> vernier_compiler)
# It starts for each kernel, and relocating the shared LLVM would take as long as compiling a small one.
set_property(TARGET vernier-jit PROPERTY VERNIER_STATIC_LLVM ON)
target_link_options(vernier-jit PRIVATE -fuse-ld=lld -B${LLVM_TOOLS_BINARY_DIR} -no-pie -static-libstdc++ -static-libgcc
  LINKER:--gc-sections,--discard-all)
add_dependencies(vernier-jit devicelib dialect)
vernier_toolkit_target(vernier-jit)
set_target_properties(vernier-jit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${VERNIER_LIBEXEC} INSTALL_RPATH_USE_LINK_PATH ON)

# It finds the toolkit one folder up, as nvcc does.
add_executable(vernier-opt EXCLUDE_FROM_ALL opt/analyses.cpp opt/main.cpp opt/options.cpp)
target_link_libraries(vernier-opt PRIVATE vernier_compiler)
add_dependencies(vernier-opt devicelib)
set_property(TARGET vernier-opt PROPERTY RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
