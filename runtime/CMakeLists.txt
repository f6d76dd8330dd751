# Public headers
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/include include/*)
set(copies)
foreach(header IN LISTS headers)
  add_custom_command(OUTPUT ${VERNIER_INCLUDE}/${header}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/include/${header} ${VERNIER_INCLUDE}/${header}
    DEPENDS include/${header}
    COMMENT "Copying ${header}"
    VERBATIM)
  list(APPEND copies ${VERNIER_INCLUDE}/${header})
endforeach()
add_custom_target(headers DEPENDS ${copies})
add_dependencies(toolkit headers)

add_library(vernier_api INTERFACE)
target_include_directories(vernier_api SYSTEM INTERFACE include)

add_subdirectory(device)

# The one runtime instance of a process. The libraries that programs link only forward to it.
add_library(vernier SHARED
  api/arrays.cpp
  api/boundary.cpp
  api/controls.cpp
  api/copies.cpp
  api/devices.cpp
  api/errors.cpp
  api/events.cpp
  api/external.cpp
  api/frames.cpp
  api/gl.cpp
  api/graphics.cpp
  api/image_objects.cpp
  api/kernels.cpp
  api/memory.cpp
  api/registry.cpp
  api/streams.cpp
  api/throwing.cpp
  core/allocations.cpp
  core/array.cpp
  core/context.cpp
  core/copies.cpp
  core/event.cpp
  core/external.cpp
  core/graphics.cpp
  core/image_objects.cpp
  core/importing.cpp
  core/launch.cpp
  core/leaks.cpp
  core/programs.cpp
  core/provenance.cpp
  core/quarantine.cpp
  core/runtime.cpp)
target_link_libraries(vernier PRIVATE vernier_device ${VERNIER_BACKTRACE})
target_include_directories(vernier SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/backtrace)
# The header lies among GCC's own, which another compiler must not see.
cmake_path(REPLACE_FILENAME VERNIER_BACKTRACE include/backtrace.h OUTPUT_VARIABLE backtrace_header)
configure_file(${backtrace_header} backtrace/backtrace.h COPYONLY)
set_target_properties(vernier PROPERTIES SOVERSION 1)
vernier_toolkit_target(vernier)
vernier_exports(vernier ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# The headers are the one description of the API. The forwarders take their list of entry points from there.
set(entry_points)
foreach(header cuda_runtime_api.h cuda_egl_interop.h cuda_gl_interop.h scale.h vernier/compiler_calls.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/${header})
  file(READ include/${header} text)
  string(REGEX MATCHALL "\n__VERNIER_API [^(]+" declarations "${text}")
  foreach(declaration IN LISTS declarations)
    string(REGEX MATCH "[A-Za-z0-9_]+$" name "${declaration}")
    string(APPEND entry_points "FORWARD(${name})\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT generated/entry_points.def CONTENT "${entry_points}")

add_library(cudart SHARED forwarder/forwarder.cpp)
add_library(cudart_static STATIC forwarder/forwarder.cpp)
foreach(forwarder cudart cudart_static)
  target_include_directories(${forwarder} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
  target_compile_options(${forwarder} PRIVATE -fno-exceptions)
  target_link_libraries(${forwarder} PUBLIC vernier_api ${CMAKE_DL_LIBS} Threads::Threads)
  vernier_toolkit_target(${forwarder})
endforeach()
target_compile_definitions(cudart PRIVATE VERNIER_SHARED_FORWARDER)
set_target_properties(cudart PROPERTIES SOVERSION 12)
vernier_exports(cudart ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
