# CUDA's libraries, which are clients of the public API. docs/writing_libraries.md tells how one is made.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(vernier_library_support STATIC ${sources})
target_link_libraries(vernier_library_support PUBLIC vernier_common cudart_static)
add_dependencies(vernier_library_support headers vernier-openblas)

# A library with no code, through which support/openblas.cpp loads OpenBLAS.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(vernier-openblas MODULE ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(vernier-openblas PRIVATE -Wl,--push-state,--no-as-needed -l:libopenblas.so.0 -Wl,--pop-state)
vernier_toolkit_target(vernier-openblas)

# Copies the public headers of the current folder, and generates its code. That is done now and not while building,
# so that any library can use another's headers. Further arguments go to the generator.
function(vernier_library_headers symbol_version)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/include include/*)
  foreach(header IN LISTS headers)
    configure_file(include/${header} ${VERNIER_INCLUDE}/${header} COPYONLY)
  endforeach()
  set(generator ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/generator)
  file(GLOB inputs CONFIGURE_DEPENDS library.toml calls/*.toml ${generator}/*.py)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${inputs})
  execute_process(
    COMMAND ${Python3_EXECUTABLE} -B ${generator}/generate.py ${CMAKE_CURRENT_SOURCE_DIR}
      --headers ${VERNIER_INCLUDE}/vernier/calls --sources ${CMAKE_CURRENT_BINARY_DIR} --symbol-version=${symbol_version} ${ARGN}
    COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# vernier_library(NAME SOVERSION number [SOVERSION_IN_13 number] [UNVERSIONED_SYMBOLS] SOURCES file...
#                 [OPTIONS nvcc-option...] [LIBRARIES target...] [DEPENDS file-or-target...])
function(vernier_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg UNVERSIONED_SYMBOLS "SOVERSION;SOVERSION_IN_13" "SOURCES;OPTIONS;LIBRARIES;DEPENDS")
  set(soname lib${name}.so.${arg_SOVERSION})
  if(arg_UNVERSIONED_SYMBOLS)
    vernier_library_headers("")
  elseif(arg_SOVERSION_IN_13)
    # One file has both names, so that a process has one table of handles.
    vernier_library_headers(${soname} --second-version=lib${name}.so.${arg_SOVERSION_IN_13})
    file(CREATE_LINK ${soname} ${VERNIER_LIB}/lib${name}.so.${arg_SOVERSION_IN_13} SYMBOLIC)
  else()
    vernier_library_headers(${soname})
  endif()

  vernier_cuda_objects(files ${name} SOURCES ${arg_SOURCES} DEPENDS headers ${arg_DEPENDS}
    OPTIONS --compile-on-use -Xcompiler -fPIC,-fvisibility=hidden -DFMT_USE_CONSTEXPR=1 -I${PROJECT_BINARY_DIR} ${arg_OPTIONS})
  set(entry_points ${CMAKE_CURRENT_BINARY_DIR}/entry_points.cpp)
  set_source_files_properties(${entry_points} PROPERTIES COMPILE_OPTIONS "-O0;-Wno-unused-parameter;-Wno-shadow")
  add_library(${name} SHARED ${files} ${entry_points})
  target_include_directories(${name} PRIVATE ${PROJECT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE vernier_library_support ${arg_LIBRARIES} PUBLIC vernier_api)
  target_link_options(${name} PRIVATE LINKER:--gc-sections LINKER:--as-needed)
  set_target_properties(${name} PROPERTIES SOVERSION ${arg_SOVERSION})
  add_dependencies(${name} headers vernier vernier-jit)
  vernier_toolkit_target(${name})
  vernier_exports(${name} ${CMAKE_CURRENT_BINARY_DIR}/exports.map)

  # The core is a shared library in any case, so the static library is a linker script that names this one.
  file(CONFIGURE OUTPUT ${VERNIER_LIB}/lib${name}_static.a CONTENT "INPUT(${soname})\n")
  file(CREATE_LINK ../${soname} ${VERNIER_LIB}/stubs/lib${name}.so SYMBOLIC)
  set_property(GLOBAL APPEND PROPERTY VERNIER_LIBRARIES ${name})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM folders REPLACE /CMakeLists.txt "")
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
