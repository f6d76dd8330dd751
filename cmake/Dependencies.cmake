# Finds what the toolkit is built from, and the programs and libraries that nvcc uses when it runs.

find_package(Threads REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/llvm)
find_program(VERNIER_CLANG clang++ PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_program(VERNIER_LLD ld.lld PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_program(VERNIER_GNU_LINKER ld.bfd REQUIRED)
find_program(VERNIER_LLVM_LINK llvm-link PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_file(VERNIER_OCML ocml.bc
  PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /usr/lib64 /opt/rocm PATH_SUFFIXES amdgcn/bitcode REQUIRED)
find_library(VERNIER_SLEEF libsleef.so.3 REQUIRED)
find_library(VERNIER_LIBM libm.so.6 REQUIRED)
find_library(VERNIER_LIBC libc.so.6 REQUIRED)
find_library(VERNIER_LOADER ld-linux-x86-64.so.2 REQUIRED)
find_library(VERNIER_LIBGCC libgcc_s.so.1 REQUIRED)
find_library(VERNIER_OPENMP libomp.so.5 HINTS ${LLVM_LIBRARY_DIRS} REQUIRED)
find_path(VERNIER_BOOST_HEADERS boost/circular_buffer.hpp REQUIRED)
find_library(VERNIER_BACKTRACE libbacktrace.a HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
find_path(VERNIER_ROCR_HEADERS hsa/hsa_ext_amd.h PATHS /opt/rocm/include REQUIRED)
find_path(VERNIER_DRM_INCLUDE drm.h PATH_SUFFIXES libdrm REQUIRED)
find_path(VERNIER_FMT_HEADERS fmt/core.h REQUIRED)
find_path(VERNIER_XXHASH_HEADERS xxhash.h REQUIRED)

# LLVM's own targets for these archives would bring in Z3.
execute_process(COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-config --link-static --libfiles
  passes irreader linker bitwriter objcopy amdgpucodegen nvptxcodegen x86codegen
  OUTPUT_VARIABLE archives OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(archives)
add_library(static_llvm INTERFACE)
target_link_libraries(static_llvm INTERFACE ${archives} -l:libz.so.1 -l:libzstd.so.1)
add_library(static_clang INTERFACE)
foreach(part clangCodeGen clangDriver clangFrontend clangOptions clangParse clangSerialization clangSema clangAPINotes clangEdit
    clangAnalysisLifetimeSafety clangAnalysis clangASTMatchers clangAST clangSupport clangLex clangBasic
    LLVMCoverage LLVMFrontendDriver LLVMOption LLVMWindowsDriver)
  find_library(VERNIER_${part} lib${part}.a PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH REQUIRED)
  target_link_libraries(static_clang INTERFACE ${VERNIER_${part}})
endforeach()
find_path(VERNIER_LZ4_HEADERS lz4.h REQUIRED)
find_path(VERNIER_ZSTD_HEADERS zstd.h REQUIRED)
find_library(VERNIER_LZ4 lz4 REQUIRED)
find_library(VERNIER_ZSTD zstd REQUIRED)
add_library(vernier_unpacking INTERFACE)
target_include_directories(vernier_unpacking SYSTEM INTERFACE ${VERNIER_LZ4_HEADERS} ${VERNIER_ZSTD_HEADERS})
target_link_libraries(vernier_unpacking INTERFACE ${VERNIER_LZ4} ${VERNIER_ZSTD})

execute_process(COMMAND ${VERNIER_CLANG} -print-resource-dir
  OUTPUT_VARIABLE VERNIER_CLANG_RESOURCES OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

# Every AMD GPU from gfx900 on that this LLVM knows.
execute_process(COMMAND ${VERNIER_CLANG} --target=amdgcn-amd-amdhsa -nogpulib --cuda-path=/nonexistent --print-supported-cpus
  OUTPUT_QUIET ERROR_VARIABLE processors COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "gfx(9|1[0-9])[0-9][0-9a-f]" VERNIER_AMD_TARGETS "${processors}")
list(JOIN VERNIER_AMD_TARGETS "," VERNIER_AMD_TARGETS)
