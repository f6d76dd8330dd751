vernier_cuda_program(hello SOURCES hello/hello.cu)

find_package(OpenGL COMPONENTS OpenGL EGL)
find_package(glfw3 3.3 QUIET)
find_path(VERNIER_STB stb_image_write.h PATH_SUFFIXES stb)
find_library(VERNIER_STB_LIBRARY stb)
if(OpenGL_FOUND AND glfw3_FOUND AND VERNIER_STB AND VERNIER_STB_LIBRARY)
  vernier_cuda_program(reaction_diffusion
    SOURCES reaction_diffusion/display.cpp reaction_diffusion/main.cpp reaction_diffusion/simulation.cu
    LIBRARIES OpenGL::OpenGL OpenGL::EGL glfw ${VERNIER_STB_LIBRARY})
  target_include_directories(reaction_diffusion SYSTEM PRIVATE ${VERNIER_STB})
else()
  message(STATUS "Leaving out the reaction_diffusion sample: it needs OpenGL, EGL, GLFW and stb")
endif()
