vernier_cuda_program(hello SOURCES hello/hello.cu)
vernier_cuda_program(heat SOURCES heat/heat.cu OPTIONS -g)

find_package(OpenGL COMPONENTS OpenGL EGL)
find_package(Vulkan QUIET)
find_package(glfw3 3.3 QUIET)
find_path(VERNIER_STB stb_image_write.h PATH_SUFFIXES stb)
find_library(VERNIER_STB_LIBRARY stb)
if(NOT (OpenGL_FOUND AND Vulkan_FOUND AND glfw3_FOUND AND VERNIER_STB AND VERNIER_STB_LIBRARY))
  message(STATUS "Leaving out the graphics samples: they need OpenGL, EGL, Vulkan, GLFW and stb")
  return()
endif()

add_library(sample_display STATIC common/display.cpp)
target_include_directories(sample_display SYSTEM PRIVATE ${VERNIER_STB})
target_link_libraries(sample_display PUBLIC OpenGL::OpenGL OpenGL::EGL glfw ${VERNIER_STB_LIBRARY})

vernier_cuda_program(reaction_diffusion
  SOURCES reaction_diffusion/main.cpp reaction_diffusion/simulation.cu LIBRARIES sample_display)
vernier_cuda_program(camera SOURCES camera/camera.cpp camera/main.cu LIBRARIES sample_display)
vernier_cuda_program(particles SOURCES particles/particles.cu LIBRARIES sample_display)
vernier_cuda_program(post_processing SOURCES post_processing/post_processing.cu LIBRARIES sample_display)
vernier_cuda_program(vulkan_image
  SOURCES vulkan_image/main.cu vulkan_image/vulkan.cpp vulkan_image/window.cpp OPTIONS -isystem ${VERNIER_STB}
  LIBRARIES Vulkan::Vulkan glfw ${VERNIER_STB_LIBRARY})
