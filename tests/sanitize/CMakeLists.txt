# Copies of the toolkit with sanitizers in them, and the other folders' suites run on those.

# The general path leaves stacks in the middle of a call, which neither tool's record of the stack would survive.
# The API is C's, where an enumeration may hold any int, and the runtime has to read one in order to refuse it.
set(asan_runtime_flags -fsanitize=address,undefined "SHELL:-mllvm -asan-stack=0" -fno-sanitize=function,enum)
set(tsan_runtime_flags -fsanitize=thread -fno-sanitize-thread-func-entry-exit)
set(compiler_flags -fsanitize=address,undefined)

# vernier_copy_sources(TARGET FROM target... FLAGS flag...) compiles the sources of the others into TARGET.
function(vernier_copy_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FROM;FLAGS")
  target_compile_options(${target} PRIVATE -O0 -gline-tables-only -fno-sanitize-recover=all ${arg_FLAGS})
  foreach(original IN LISTS arg_FROM)
    get_target_property(folder ${original} SOURCE_DIR)
    get_target_property(sources ${original} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
      target_sources(${target} PRIVATE ${source})
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE $<TARGET_PROPERTY:${original},INCLUDE_DIRECTORIES>)
    target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:${original},COMPILE_DEFINITIONS>)
    # Some of the sources are generated for it.
    add_dependencies(${target} ${original})
  endforeach()
endfunction()

# vernier_link_toolkit(ROOT PATH...) makes these parts of the toolkit in ROOT links to the ordinary ones.
function(vernier_link_toolkit root)
  file(MAKE_DIRECTORY ${root}/lib64)
  foreach(path IN LISTS ARGN)
    file(CREATE_LINK ${PROJECT_BINARY_DIR}/${path} ${root}/${path} SYMBOLIC)
  endforeach()
endfunction()

# vernier_sanitized_runtime(asan|tsan) makes the runtime and the interop plugin, and runs suites on them.
function(vernier_sanitized_runtime tool)
  set(root ${CMAKE_CURRENT_BINARY_DIR}/${tool})
  vernier_link_toolkit(${root} bin include libexec)

  add_library(vernier_${tool} SHARED)
  vernier_copy_sources(vernier_${tool} FROM vernier vernier_device vernier_common FLAGS ${${tool}_runtime_flags})
  target_link_libraries(vernier_${tool} PRIVATE vernier_device vernier_unpacking ${VERNIER_BACKTRACE})
  set_target_properties(vernier_${tool} PROPERTIES OUTPUT_NAME vernier SOVERSION 1)

  add_library(interop_${tool} MODULE)
  vernier_copy_sources(interop_${tool} FROM vernier-interop FLAGS ${${tool}_runtime_flags})
  target_link_libraries(interop_${tool} PRIVATE vernier_common)
  set_target_properties(interop_${tool} PROPERTIES OUTPUT_NAME vernier-interop)

  foreach(target vernier_${tool} interop_${tool})
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${root}/lib64)
    target_link_options(${target} PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete)
  endforeach()

  execute_process(COMMAND ${VERNIER_CLANG} --cuda-path=/nonexistent -Qunused-arguments -print-file-name=libclang_rt.${tool}-x86_64.so
    OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(sanitized ${CMAKE_CURRENT_SOURCE_DIR}/with_runtime ${root} ${library})
  foreach(suite conformance driver_tests "gl_interop;egl" stress)
    list(POP_FRONT suite program)
    set(run COMMAND ${sanitized} $<TARGET_FILE:${program}> ${suite} --gtest_filter=-Indices.AGridCanHave*
      NEEDS vernier_${tool} interop_${tool})
    vernier_test(sanitize.${tool}.${program}.host ${run} ENVIRONMENT SCALE_DEVICE=host)
    vernier_simulated_test(sanitize.${tool}.${program}.gfx1030 gfx1030 OPTIONS --two-gpus --large-bar ${run})
  endforeach()
endfunction()

vernier_sanitized_runtime(asan)
vernier_sanitized_runtime(tsan)

# The compiler takes too long to build again in every run of the tests. ./dev sanitize chooses this configuration.
set(root ${CMAKE_CURRENT_BINARY_DIR}/compiler)
vernier_link_toolkit(${root} include lib64/vernier)

add_library(compiler_asan STATIC)
vernier_copy_sources(compiler_asan FROM vernier_compiler vernier_common FLAGS ${compiler_flags})
target_link_libraries(compiler_asan PUBLIC vernier_compiler)
target_link_options(compiler_asan PUBLIC ${compiler_flags})

foreach(program nvcc vernier-jit)
  add_executable(${program}_asan)
  vernier_copy_sources(${program}_asan FROM ${program} FLAGS ${compiler_flags})
  target_link_libraries(${program}_asan PRIVATE compiler_asan)
  set_target_properties(${program}_asan PROPERTIES OUTPUT_NAME ${program})
endforeach()
set_target_properties(nvcc_asan PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${root}/bin)
set_target_properties(vernier-jit_asan PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${root}/libexec)

# LLVM's library is not instrumented, and hands out memory that its headers, which are, have marked as unusable.
set(options ASAN_OPTIONS=detect_leaks=0:allow_user_poisoning=0:verify_asan_link_order=0)

vernier_files(sources ../conformance/*.cu)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM part)
  vernier_test(sanitize.nvcc.${part} CONFIGURATIONS Sanitize ENVIRONMENT ${options}
    COMMAND nvcc_asan -std=c++20 -arch=gfx90a,gfx1100 ${VERNIER_CUDA_TEST_MACROS}
      -Xcompiler -include-pch,${VERNIER_CUDA_HEADERS} -fatbin ${source} -o ${part}.fatbin
    NEEDS cuda_test_headers)
endforeach()

# The runtime starts the helper that lies beside it. With no cache, that compiles the whole suite from PTX.
add_custom_command(TARGET vernier-jit_asan POST_BUILD COMMAND ${CMAKE_COMMAND} -E rm -rf ${root}/cache VERBATIM)
add_custom_target(runtime_beside_jit_asan
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_SONAME_FILE:vernier> ${root}/lib64 DEPENDS vernier VERBATIM)
set(run CONFIGURATIONS Sanitize NEEDS runtime_beside_jit_asan vernier-jit_asan
  COMMAND $<TARGET_FILE:conformance_ptx_O3> ENVIRONMENT ${options} LD_LIBRARY_PATH=${root}/lib64 SCALE_CACHE_DIR=${root}/cache)
vernier_test(sanitize.jit.host ${run} SCALE_DEVICE=host)
vernier_simulated_test(sanitize.jit.gfx1030 gfx1030 OPTIONS --two-gpus ${run})
