# Defines Vernier::cudart, ::cudart_static, ::cuda, ::nvrtc, ::nvJitLink and ::nvcc, and Vernier_ROOT_DIR. Before
# enable_language(CUDA), it also makes Vernier the CUDA compiler unless another one was chosen.

get_filename_component(Vernier_ROOT_DIR "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  set(CMAKE_CUDA_COMPILER "${Vernier_ROOT_DIR}/bin/nvcc" CACHE FILEPATH "CUDA compiler")
endif()
if(TARGET Vernier::nvcc)
  return()
endif()

add_executable(Vernier::nvcc IMPORTED)
set_property(TARGET Vernier::nvcc PROPERTY IMPORTED_LOCATION "${Vernier_ROOT_DIR}/bin/nvcc")

function(_vernier_import name kind file)
  add_library(Vernier::${name} ${kind} IMPORTED)
  set_target_properties(Vernier::${name} PROPERTIES
    IMPORTED_LOCATION "${Vernier_ROOT_DIR}/lib64/${file}"
    INTERFACE_INCLUDE_DIRECTORIES "${Vernier_ROOT_DIR}/include")
endfunction()

_vernier_import(cudart SHARED libcudart.so.12)
_vernier_import(cuda SHARED libcuda.so.1)
_vernier_import(nvrtc SHARED libnvrtc.so.12)
_vernier_import(nvJitLink SHARED libnvJitLink.so.12)
_vernier_import(cudart_static STATIC libcudart_static.a)
set_property(TARGET Vernier::cudart_static PROPERTY INTERFACE_LINK_LIBRARIES ${CMAKE_DL_LIBS} -pthread)
