# The build folder is itself a toolkit. The `toolkit` target makes all of it, and Packaging.cmake copies it.

set(VERNIER_BIN ${PROJECT_BINARY_DIR}/bin)
set(VERNIER_LIB ${PROJECT_BINARY_DIR}/lib64)
set(VERNIER_LIBEXEC ${PROJECT_BINARY_DIR}/libexec)
set(VERNIER_INCLUDE ${PROJECT_BINARY_DIR}/include)
set(VERNIER_SHARE ${PROJECT_BINARY_DIR}/share)
set(VERNIER_DEVICELIB ${VERNIER_LIB}/vernier)
set(VERNIER_NVVM ${PROJECT_BINARY_DIR}/nvvm)

# Build systems also look for the headers, the libraries and CUDA's version in these places.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/targets/x86_64-linux)
file(CREATE_LINK ../../include ${PROJECT_BINARY_DIR}/targets/x86_64-linux/include SYMBOLIC)
file(CREATE_LINK ../../lib64 ${PROJECT_BINARY_DIR}/targets/x86_64-linux/lib SYMBOLIC)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/version.txt CONTENT "CUDA Version 12.8.0\n")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/version.json CONTENT [[
{
   "cuda" : {
      "name" : "Vernier",
      "version" : "12.8.0"
   }
}
]])

add_custom_target(toolkit ALL)

# Puts a program or library in its place in the toolkit.
function(vernier_toolkit_target target)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${VERNIER_BIN}
    LIBRARY_OUTPUT_DIRECTORY ${VERNIER_LIB}
    ARCHIVE_OUTPUT_DIRECTORY ${VERNIER_LIB}
    BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH "$ORIGIN/../lib64")
  add_dependencies(toolkit ${target})
endfunction()

# Makes a shared library export only what the version script lists.
function(vernier_exports target script)
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${script} LINKER:-Bsymbolic LINKER:--no-undefined LINKER:-z,nodelete)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
endfunction()
