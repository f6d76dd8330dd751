# Device-side code, as bitcode. `portable` is linked before the portable IR is stored; the others by their back end.

# Leaves the bitcode of each source in `parts`.
function(vernier_device_parts name triple)
  set(parts)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source STEM stem)
    set(part ${CMAKE_CURRENT_BINARY_DIR}/${name}.${stem}.bc)
    add_custom_command(OUTPUT ${part}
      COMMAND ${VERNIER_CLANG} --target=${triple} -std=c++20 -O2 -ffreestanding -fno-exceptions -fconvergent-functions
        -ffp-contract=off -fno-math-errno -fno-strict-float-cast-overflow -fno-vectorize -fno-slp-vectorize
        -fno-unroll-loops -nogpulib -nogpuinc --cuda-path=/nonexistent --rocm-path=/nonexistent -Qunused-arguments
        ${VERNIER_WARNINGS} -I${PROJECT_SOURCE_DIR} -isystem ${PROJECT_SOURCE_DIR}/runtime/include -MD -MF ${part}.d
        -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${part}
      DEPENDS ${source}
      DEPFILE ${part}.d
      VERBATIM)
    list(APPEND parts ${part})
  endforeach()
  set(parts ${parts} PARENT_SCOPE)
endfunction()

function(vernier_device_library name triple)
  vernier_device_parts(${name} ${triple} ${ARGN})
  set(library ${VERNIER_DEVICELIB}/${name}.bc)
  add_custom_command(OUTPUT ${library} COMMAND ${VERNIER_LLVM_LINK} ${parts} -o ${library} DEPENDS ${parts} VERBATIM)
  set_property(GLOBAL APPEND PROPERTY VERNIER_DEVICELIB_FILES ${library})
endfunction()

file(MAKE_DIRECTORY ${VERNIER_DEVICELIB})
vernier_device_library(portable nvptx64-nvidia-cuda
  portable/child_queries.cpp portable/child_streams.cpp portable/child_work.cpp
  portable/conversions.cpp portable/graphs.cpp portable/heap.cpp portable/integers.cpp portable/math.cpp
  portable/narrow_floats.cpp portable/rounded_arithmetic.cpp portable/runtime_calls.cpp
  portable/counted_barriers.cpp portable/formatted_stores.cpp portable/grid_groups.cpp
  portable/phased_barriers.cpp portable/strings.cpp portable/threads.cpp portable/warp.cpp)
vernier_device_library(independent_progress nvptx64-nvidia-cuda amdgpu/reschedule.cpp)
vernier_device_library(host x86_64-unknown-linux-gnu host/math.cpp packed/unpack.cpp)
# For x86, clang would pack the words of a texel into pairs, which a gang has to take apart again.
vernier_device_library(host_images nvptx64-nvidia-cuda surfaces.cpp textures.cpp)
vernier_device_library(host_halves x86_64-unknown-linux-gnu host/halves.cpp)
vernier_device_library(host_inline_math x86_64-unknown-linux-gnu host/inline_math.cpp)
vernier_device_library(amdgpu amdgcn-amd-amdhsa amdgpu/math.cpp amdgpu/reports.cpp amdgpu/primitives.cpp
  packed/unpack.cpp)
vernier_device_library(amdgpu_host_atomics amdgcn-amd-amdhsa amdgpu/host_atomics.cpp)
vernier_device_library(amdgpu_images amdgcn-amd-amdhsa
  amdgpu/image_instructions.cpp amdgpu/sampler.cpp amdgpu/texel_parts.cpp surfaces.cpp textures.cpp)

# libdevice is for other compilers. It has the same bodies as `portable`, but where PTX has an instruction.
vernier_device_parts(libdevice nvptx64-nvidia-cuda libdevice/back_end_math.cpp libdevice/instructions.cpp)
list(TRANSFORM parts PREPEND --override= OUTPUT_VARIABLE overrides)
set(shared_parts conversions integers math rounded_arithmetic)
list(TRANSFORM shared_parts REPLACE .+ ${CMAKE_CURRENT_BINARY_DIR}/portable.\\0.bc)
set(libdevice ${VERNIER_NVVM}/libdevice/libdevice.10.bc)
file(MAKE_DIRECTORY ${VERNIER_NVVM}/libdevice)
add_custom_command(OUTPUT ${libdevice} COMMAND ${VERNIER_LLVM_LINK} ${shared_parts} ${overrides} -o ${libdevice}
  DEPENDS ${shared_parts} ${parts} VERBATIM)

get_property(libraries GLOBAL PROPERTY VERNIER_DEVICELIB_FILES)
add_custom_target(devicelib DEPENDS ${libraries} ${libdevice})
add_dependencies(toolkit devicelib)
