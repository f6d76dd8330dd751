add_library(vernier-interop MODULE gl/buffer.cpp gl/formats.cpp gl/functions.cpp gl/image.cpp plugin.cpp)
target_link_libraries(vernier-interop PRIVATE vernier_common vernier_api)
vernier_toolkit_target(vernier-interop)
vernier_exports(vernier-interop ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
