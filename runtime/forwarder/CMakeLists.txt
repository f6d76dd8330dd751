# The libraries that programs link. The headers are the one description of the API, so the lists of entry points come
# from there.
set(public ${PROJECT_SOURCE_DIR}/runtime/include)
set(per_thread_calls)

# Sets `entry_points` and `per_thread_names` from the declarations in these files, and adds to `per_thread_calls`.
function(vernier_read_api)
  set(entry_points)
  set(per_thread_names)
  foreach(header IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH header BASE_DIRECTORY ${public})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
    file(READ ${header} text)
    string(REGEX MATCHALL "\n(__VERNIER_[A-Z_]*API [^;]+|(MISSING|RETIRED)[^)]+)" declarations "${text}")
    foreach(declaration IN LISTS declarations)
      string(REGEX REPLACE "(MISSING|RETIRED)\\((.*)" "\\2(" declaration "${declaration}")
      string(REGEX MATCH "([A-Za-z0-9_]+)\\(" name "${declaration}")
      set(name ${CMAKE_MATCH_1})
      string(APPEND entry_points "FORWARD(${name})\n")
      if(name MATCHES "^cu" AND declaration MATCHES "(cudaStream_t|CUstream) stream|cudaLaunchConfig_t|CUlaunchConfig")
        set(alias ${name}_ptsz)
      elseif(name MATCHES "^cu(da)?Mem(cpy|set)|^cuGLMapBufferObject_v2" AND declaration MATCHES "_API ")
        set(alias ${name}_ptds)
      else()
        continue()
      endif()
      string(APPEND entry_points "FORWARD(${alias})\n")
      string(APPEND per_thread_calls "PER_THREAD(${name}, ${alias})\n")
      if(NOT header MATCHES "older_calls")
        string(APPEND per_thread_names "#pragma redefine_extname ${name} ${alias}\n")
      endif()
    endforeach()
  endforeach()
  return(PROPAGATE entry_points per_thread_names per_thread_calls)
endfunction()

# A library with the `entry_points` of the moment. Each returns `missing` when the core cannot be loaded.
function(vernier_forwarder target kind missing)
  add_library(${target} ${kind} forwarder.cpp)
  file(CONFIGURE OUTPUT ${target}/entry_points.def CONTENT "${entry_points}")
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target})
  target_compile_options(${target} PRIVATE -fno-exceptions)
  target_compile_definitions(${target} PRIVATE VERNIER_MISSING_CORE=${missing})
  target_link_libraries(${target} PUBLIC vernier_api ${CMAKE_DL_LIBS} Threads::Threads)
  vernier_toolkit_target(${target})
  if(kind STREQUAL SHARED)
    target_compile_definitions(${target} PRIVATE VERNIER_SHARED_FORWARDER)
    vernier_exports(${target} ${PROJECT_SOURCE_DIR}/runtime/exports.map)
  endif()
endfunction()

vernier_read_api(cuda_runtime_api.h cuda_egl_interop.h cuda_gl_interop.h cuda_profiler_api.h scale.h
  vernier/compiler_calls.h vernier/graph_api.h vernier/pool_api.h)
file(CONFIGURE OUTPUT ${VERNIER_INCLUDE}/vernier/per_thread_names.h CONTENT "${per_thread_names}")
vernier_forwarder(cudart SHARED cudaErrorInsufficientDriver)
vernier_forwarder(cudart_static STATIC cudaErrorInsufficientDriver)
set_target_properties(cudart PROPERTIES SOVERSION 12)

file(GLOB driver_headers CONFIGURE_DEPENDS ${public}/vernier/driver/*.h)
vernier_read_api(${driver_headers} cudaEGL.h cudaGL.h scale.h ../driver/older_calls.h ../driver/missing_calls.def)
file(CONFIGURE OUTPUT ${VERNIER_INCLUDE}/vernier/driver/per_thread_names.h CONTENT "${per_thread_names}")
vernier_forwarder(cuda SHARED cudaErrorSharedObjectInitFailed)
set_target_properties(cuda PROPERTIES SOVERSION 1)
# Makefiles look for it there.
file(MAKE_DIRECTORY ${VERNIER_LIB}/stubs)
file(CREATE_LINK ../libcuda.so.1 ${VERNIER_LIB}/stubs/libcuda.so SYMBOLIC)

vernier_read_api(nvrtc.h)
# That is NVRTC_ERROR_INTERNAL_ERROR.
vernier_forwarder(nvrtc SHARED 11)
set_target_properties(nvrtc PROPERTIES SOVERSION 12)

file(CONFIGURE OUTPUT generated/per_thread_calls.def CONTENT "${per_thread_calls}")
target_include_directories(vernier PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# Every CUDA link names this library, whoever does the linking. Ours is a linker script that brings in the OpenMP library
# for objects that need it.
file(CONFIGURE OUTPUT ${VERNIER_LIB}/libcudadevrt.a CONTENT "INPUT(AS_NEEDED(${VERNIER_OPENMP}))\n")
