# The libraries that programs link.

# A library with the entry points that the table of calls gives to `library`. Each returns `missing` when the core
# cannot be loaded. With VERSIONED after that, the symbols have the soname as their version, as those of NVIDIA's library do.
function(vernier_forwarder target library kind missing)
  add_library(${target} ${kind} forwarder.cpp)
  target_include_directories(${target} PRIVATE ${VERNIER_GENERATED}/${library})
  target_compile_options(${target} PRIVATE -fno-exceptions)
  target_compile_definitions(${target} PRIVATE VERNIER_MISSING_CORE=${missing})
  target_link_libraries(${target} PUBLIC vernier_api ${CMAKE_DL_LIBS} Threads::Threads)
  vernier_toolkit_target(${target})
  if(kind STREQUAL SHARED)
    target_compile_definitions(${target} PRIVATE VERNIER_SHARED_FORWARDER)
    set(script ${PROJECT_SOURCE_DIR}/runtime/exports.map)
    if(VERSIONED IN_LIST ARGN)
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
      file(READ ${script} exports)
      set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
      file(GENERATE OUTPUT ${script} CONTENT "$<TARGET_SONAME_FILE_NAME:${target}> ${exports}")
    endif()
    vernier_exports(${target} ${script})
  endif()
endfunction()

vernier_forwarder(cudart cudart SHARED cudaErrorInsufficientDriver VERSIONED)
vernier_forwarder(cudart_static cudart STATIC cudaErrorInsufficientDriver)
set_target_properties(cudart PROPERTIES SOVERSION 12)
# Only for programs that NVIDIA's nvcc has built, so -lcudart does not lead to it.
vernier_forwarder(cudart13 cudart13 SHARED cudaErrorInsufficientDriver VERSIONED)
set_target_properties(cudart13 PROPERTIES OUTPUT_NAME cudart SUFFIX .so.13)

vernier_forwarder(cuda cuda SHARED cudaErrorSharedObjectInitFailed)
set_target_properties(cuda PROPERTIES SOVERSION 1)
# Makefiles look for it there.
file(MAKE_DIRECTORY ${VERNIER_LIB}/stubs)
file(CREATE_LINK ../libcuda.so.1 ${VERNIER_LIB}/stubs/libcuda.so SYMBOLIC)

# That is NVRTC_ERROR_INTERNAL_ERROR.
vernier_forwarder(nvrtc nvrtc SHARED 11 VERSIONED)
vernier_forwarder(nvrtc_static nvrtc STATIC 11)
set_target_properties(nvrtc PROPERTIES SOVERSION 12)

# These are NVPTXCOMPILE_ERROR_INTERNAL and NVFATBIN_ERROR_INTERNAL.
vernier_forwarder(nvptxcompiler_static nvptxcompiler STATIC 4)
vernier_forwarder(nvfatbin nvfatbin SHARED 1)
vernier_forwarder(nvfatbin_static nvfatbin STATIC 1)
set_target_properties(nvfatbin PROPERTIES SOVERSION 12)

# That is NVVM_ERROR_COMPILATION. As in CUDA, this library and its header have a folder of their own.
vernier_forwarder(nvvm nvvm SHARED 9)
set_target_properties(nvvm PROPERTIES SOVERSION 4 VERSION 4.0.0 LIBRARY_OUTPUT_DIRECTORY ${VERNIER_NVVM}/lib64
  INSTALL_RPATH "$ORIGIN/../../lib64")
file(MAKE_DIRECTORY ${VERNIER_NVVM}/include)
foreach(entry nvvm.h vernier)
  file(CREATE_LINK ../../include/${entry} ${VERNIER_NVVM}/include/${entry} SYMBOLIC)
endforeach()

# That is NVJITLINK_ERROR_INTERNAL.
vernier_forwarder(nvJitLink nvJitLink SHARED 6 VERSIONED)
vernier_forwarder(nvJitLink_static nvJitLink STATIC 6)
set_target_properties(nvJitLink PROPERTIES SOVERSION 12)

# Packages ask for CUDA 13's names first, and would get NVIDIA's libraries wherever those are installed.
vernier_forwarder(nvrtc13 nvrtc SHARED 11 VERSIONED)
vernier_forwarder(nvJitLink13 nvJitLink SHARED 6 VERSIONED)
vernier_forwarder(nvfatbin13 nvfatbin SHARED 1)
foreach(library nvrtc nvJitLink nvfatbin)
  set_target_properties(${library}13 PROPERTIES OUTPUT_NAME ${library} SUFFIX .so.13)
endforeach()

# -lnvToolsExt finds the archive, so that a program needs no library path. The other is for prebuilt programs.
add_library(nvToolsExt STATIC nv_tools_ext.cpp)
add_library(nvToolsExt1 SHARED nv_tools_ext.cpp)
set_target_properties(nvToolsExt1 PROPERTIES OUTPUT_NAME nvToolsExt SUFFIX .so.1)
target_link_options(nvToolsExt1 PRIVATE LINKER:--default-symver LINKER:-z,nodelete)
foreach(target nvToolsExt nvToolsExt1)
  target_compile_options(${target} PRIVATE -fno-exceptions)
  target_link_libraries(${target} PRIVATE vernier_api ${CMAKE_DL_LIBS} Threads::Threads)
  vernier_toolkit_target(${target})
endforeach()

# Builds link these, but all that they need is in the libraries above or, for cufilt, in its header. Each is an empty archive.
foreach(library cufilt culibos nvrtc-builtins_static)
  file(CONFIGURE OUTPUT ${VERNIER_LIB}/lib${library}.a CONTENT "!<arch>\n")
endforeach()

# Every CUDA link names this library, whoever does the linking. Ours is a linker script that brings in the OpenMP library
# for objects that need it.
file(CONFIGURE OUTPUT ${VERNIER_LIB}/libcudadevrt.a CONTENT "INPUT(AS_NEEDED(${VERNIER_OPENMP}))\n")
