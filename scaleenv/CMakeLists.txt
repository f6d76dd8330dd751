add_executable(scaleinfo scaleinfo/main.cpp scaleinfo/printing.cpp scaleinfo/routes.cpp)
target_compile_definitions(scaleinfo PRIVATE VERNIER_AMD_TARGETS="${VERNIER_AMD_TARGETS}")
target_link_libraries(scaleinfo PRIVATE cudart_static)
add_dependencies(scaleinfo vernier vernier-interop)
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
