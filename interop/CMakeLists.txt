add_library(vernier-interop MODULE
  baseline.cpp
  dmabuf/copied_planes.cpp
  dmabuf/files.cpp
  dmabuf/formats.cpp
  dmabuf/frame.cpp
  dmabuf/placement.cpp
  egl/objects.cpp
  gl/buffer.cpp
  gl/buffer_calls.cpp
  gl/copied_image.cpp
  gl/depth_drawing.cpp
  gl/exported_image.cpp
  gl/format_names.cpp
  gl/formats.cpp
  gl/functions.cpp
  gl/image.cpp
  gl/kernel_copy.cpp
  gl/mesa.cpp
  gl/stored_format.cpp
  gl/texture_calls.cpp
  plugin.cpp
  vulkan/instance.cpp
  vulkan/radv.cpp
  vulkan/semaphores.cpp
  vulkan/software_device.cpp)
target_include_directories(vernier-interop SYSTEM PRIVATE ${VERNIER_DRM_INCLUDE})
target_link_libraries(vernier-interop PRIVATE vernier_common vernier_api)
vernier_toolkit_target(vernier-interop)
vernier_exports(vernier-interop ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
