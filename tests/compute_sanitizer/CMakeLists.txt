# Small programs with bugs, each of which has to be reported at its line, and one without any.

find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
set(graphics_libraries OpenGL::OpenGL OpenGL::EGL)
foreach(name memcheck racecheck initcheck synccheck graphics sound)
  vernier_cuda_program(checked_${name} SOURCES ${name}.cu OPTIONS -arch=host -g -lineinfo LIBRARIES ${${name}_libraries})
  set(command ${CMAKE_CURRENT_SOURCE_DIR}/cases ${PROJECT_BINARY_DIR} ${name})
  set(environment SCALE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache LIBGL_ALWAYS_SOFTWARE=1)
  vernier_test(compute_sanitizer.${name} COMMAND ${command} ENVIRONMENT ${environment} NEEDS toolkit checked_${name})
  vernier_test(compute_sanitizer.${name}.scalar COMMAND ${command} ENVIRONMENT ${environment} SCALE_HOST_PATH=scalar
    NEEDS toolkit checked_${name})
endforeach()
