# Builds CUDA programs with the nvcc of this build, the way a user's Makefile would.

set(VERNIER_HOST_OPTIMIZATION -O2)

# vernier_cuda_program(NAME SOURCES file... [OPTIONS nvcc-option...] [LIBRARIES target-or-name...] [EXCLUDE_FROM_ALL])
function(vernier_cuda_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg EXCLUDE_FROM_ALL "" "SOURCES;OPTIONS;LIBRARIES")
  list(JOIN VERNIER_WARNINGS "," warnings)
  get_property(compiler_inputs GLOBAL PROPERTY VERNIER_DEVICELIB_FILES)
  set(sources)
  foreach(source IN LISTS arg_SOURCES)
    if(NOT source MATCHES "\\.cu$")
      list(APPEND sources ${source})
      continue()
    endif()
    cmake_path(GET source STEM stem)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.${stem}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND nvcc -std=c++20 ${VERNIER_HOST_OPTIMIZATION} -Xcompiler ${warnings} -I${PROJECT_SOURCE_DIR} ${arg_OPTIONS}
        -MD -MF ${object}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${object}
      DEPENDS ${source} nvcc ${compiler_inputs}
      DEPFILE ${object}.d
      COMMENT "Compiling CUDA object ${name}.${stem}.o"
      VERBATIM)
    list(APPEND sources ${object})
  endforeach()
  if(arg_EXCLUDE_FROM_ALL)
    add_executable(${name} EXCLUDE_FROM_ALL ${sources})
  else()
    add_executable(${name} ${sources})
  endif()
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${name} PRIVATE cudart_static ${arg_LIBRARIES})
  add_dependencies(${name} vernier vernier-interop vernier-jit)
endfunction()
