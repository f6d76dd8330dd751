# The self-test has code for every target, since the runtime package has no compiler.
vernier_cuda_program(scaleinfo
  SOURCES
    scaleinfo/gl_context.cpp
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
  OPTIONS -arch=${VERNIER_AMD_TARGETS})
target_compile_definitions(scaleinfo PRIVATE GL_GLEXT_PROTOTYPES VERNIER_AMD_TARGETS="${VERNIER_AMD_TARGETS}")
vernier_toolkit_target(scaleinfo)

# scaleenv accepts the GPUs that this LLVM knows, from gfx900 on.
execute_process(COMMAND ${VERNIER_CLANG} --target=amdgcn-amd-amdhsa -nogpulib --cuda-path=/nonexistent --print-supported-cpus
  ERROR_VARIABLE processors OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "gfx(9|1[0-9])[-0-9a-z]+" processors "${processors}")
list(JOIN processors "|" VERNIER_AMD_TARGETS)
configure_file(scaleenv ${VERNIER_BIN}/scaleenv @ONLY)

string(REPLACE "|" " " VERNIER_AMD_TARGETS "${VERNIER_AMD_TARGETS}")
configure_file(completion.bash ${VERNIER_SHARE}/bash-completion/completions/scaleenv @ONLY)
configure_file(completion.zsh ${VERNIER_SHARE}/zsh/vendor-completions/_scaleenv @ONLY)
