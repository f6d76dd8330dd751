# The self-test has code for every target, since the runtime package has no compiler.
vernier_cuda_program(scaleinfo
  SOURCES
    scaleinfo/gl_context.cpp
    scaleinfo/json.cpp
    scaleinfo/main.cpp
    scaleinfo/printing.cpp
    scaleinfo/routes.cpp
    scaleinfo/self_test/checks.cpp
    scaleinfo/self_test/execution.cpp
    scaleinfo/self_test/gl.cpp
    scaleinfo/self_test/kernels.cu
    scaleinfo/self_test/memory.cpp
    scaleinfo/self_test/runner.cpp
    scaleinfo/self_test/sharing.cpp
    scaleinfo/self_test/textures.cpp
    scaleinfo/self_test/vulkan.cpp
  OPTIONS -arch=${VERNIER_AMD_TARGETS}
  LIBRARIES vernier_common nlohmann_json::nlohmann_json)
target_compile_definitions(scaleinfo PRIVATE GL_GLEXT_PROTOTYPES VERNIER_AMD_TARGETS="${VERNIER_AMD_TARGETS}")
vernier_toolkit_target(scaleinfo)

add_executable(vernier-at at/main.cpp at/mounts.cpp at/namespaces.cpp)
target_link_libraries(vernier-at PRIVATE vernier_common)
vernier_toolkit_target(vernier-at)
set_target_properties(vernier-at PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${VERNIER_LIBEXEC})

add_executable(compute-sanitizer sanitizer/log.cpp sanitizer/main.cpp sanitizer/options.cpp)
target_link_libraries(compute-sanitizer PRIVATE vernier_common)
vernier_toolkit_target(compute-sanitizer)

# Every process under scaleenv loads this, so it needs no other library.
add_library(vernier-redirect MODULE redirect/audit.cpp redirect/bare.cpp redirect/static_tls.cpp)
target_include_directories(vernier-redirect PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(vernier-redirect PRIVATE -O2 -fno-builtin -fno-exceptions -fno-stack-protector -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS)
target_link_options(vernier-redirect PRIVATE -nostdlib LINKER:--no-undefined
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/redirect/exports.map)
vernier_toolkit_target(vernier-redirect)

# scaleenv accepts the GPUs that this LLVM knows, from gfx900 on.
execute_process(COMMAND ${VERNIER_CLANG} --target=amdgcn-amd-amdhsa -nogpulib --cuda-path=/nonexistent --print-supported-cpus
  ERROR_VARIABLE processors OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "gfx(9|1[0-9])[-0-9a-z]+" processors "${processors}")
list(JOIN processors "," processors)
add_executable(fill_in fill_in.cpp)
target_compile_definitions(fill_in PRIVATE AMD_TARGETS="${processors}")
target_link_libraries(fill_in PRIVATE vernier_common)

set(scripts scaleenv completion.bash completion.zsh)
set(copies ${VERNIER_BIN}/scaleenv ${VERNIER_SHARE}/bash-completion/completions/scaleenv
  ${VERNIER_SHARE}/zsh/vendor-completions/_scaleenv)
foreach(script copy IN ZIP_LISTS scripts copies)
  cmake_path(GET copy PARENT_PATH folder)
  add_custom_command(OUTPUT ${copy}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND fill_in ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${copy}
    DEPENDS fill_in ${script}
    VERBATIM)
endforeach()
add_custom_target(scaleenv_scripts DEPENDS ${copies})
add_dependencies(toolkit scaleenv_scripts)
