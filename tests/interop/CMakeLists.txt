find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL GLX)
find_package(X11 REQUIRED)
find_program(VERNIER_XVFB_RUN xvfb-run REQUIRED)

vernier_cuda_program(gl_interop EXCLUDE_FROM_ALL
  SOURCES gl_interop.cu main.cpp
  LIBRARIES GTest::gmock GTest::gtest OpenGL::OpenGL OpenGL::EGL OpenGL::GLX X11::X11)
add_dependencies(tests gl_interop)

foreach(route auto staged)
  vernier_test(interop.egl.${route} COMMAND gl_interop egl ENVIRONMENT SCALE_DEVICE=host SCALE_INTEROP=${route})
  vernier_test(interop.glx.${route} COMMAND ${VERNIER_XVFB_RUN} -a $<TARGET_FILE:gl_interop> glx
    ENVIRONMENT SCALE_DEVICE=host SCALE_INTEROP=${route})
  # Two runs could pick the same display number.
  set_property(TEST interop.glx.${route} PROPERTY RESOURCE_LOCK xvfb)
endforeach()

foreach(gpu IN LISTS VERNIER_SIMULATED_GPUS)
  vernier_simulated_test(interop.egl.${gpu} ${gpu} COMMAND $<TARGET_FILE:gl_interop> egl)
endforeach()
