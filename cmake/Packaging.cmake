# Installing and packaging. The component `runtime` is all that a built program needs, and `compiler` is the rest.

include(CMakePackageConfigHelpers)
set(templates ${CMAKE_CURRENT_LIST_DIR}/package)
configure_file(${templates}/VernierConfig.cmake ${VERNIER_SHARE}/cmake/Vernier/VernierConfig.cmake COPYONLY)
write_basic_package_version_file(${VERNIER_SHARE}/cmake/Vernier/VernierConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(${templates}/vernier.pc.in ${VERNIER_SHARE}/pkgconfig/vernier.pc @ONLY)
get_property(libraries GLOBAL PROPERTY VERNIER_LIBRARIES)
foreach(library cuda cudart nvfatbin nvJitLink nvrtc ${libraries})
  string(REPLACE nvJitLink nvjitlink package ${library})
  configure_file(${templates}/cuda.pc.in ${VERNIER_SHARE}/pkgconfig/${package}.pc @ONLY)
  configure_file(${templates}/cuda.pc.in ${VERNIER_SHARE}/pkgconfig/${package}-12.8.pc @ONLY)
endforeach()

# The libraries with kernels go with the compiler, which they run.
set(runtime_libraries "lib(vernier-(interop|redirect)\\.so|(vernier|cuda|cudart|nvrtc|nvfatbin|nvJitLink|nvToolsExt|nvidia-ml)\\.so\\.[0-9]+)")
set(runtime_files "/(scaleenv|scaleinfo|nvidia-smi|vernier-at|${runtime_libraries}|_scaleenv)$")
foreach(folder ${VERNIER_BIN} ${VERNIER_LIB} ${VERNIER_LIBEXEC})
  install(DIRECTORY ${folder} DESTINATION . USE_SOURCE_PERMISSIONS COMPONENT runtime
    FILES_MATCHING REGEX ${runtime_files} PATTERN stubs EXCLUDE REGEX "lib64/(cmake|vernier)$" EXCLUDE)
endforeach()
install(DIRECTORY ${VERNIER_SHARE}/bash-completion ${VERNIER_SHARE}/zsh DESTINATION share COMPONENT runtime)
install(DIRECTORY ${VERNIER_BIN} ${VERNIER_LIB} ${VERNIER_LIBEXEC} ${VERNIER_INCLUDE} ${VERNIER_NVVM}
  DESTINATION . USE_SOURCE_PERMISSIONS COMPONENT compiler REGEX ${runtime_files} EXCLUDE)
install(DIRECTORY ${VERNIER_SHARE}/cmake ${VERNIER_SHARE}/pkgconfig DESTINATION share COMPONENT compiler)
install(DIRECTORY ${PROJECT_BINARY_DIR}/targets DESTINATION . COMPONENT compiler)
install(FILES ${PROJECT_BINARY_DIR}/version.json ${PROJECT_BINARY_DIR}/version.txt DESTINATION . COMPONENT compiler)
install(DIRECTORY ${VERNIER_SHARE}/licenses DESTINATION share COMPONENT compiler OPTIONAL)
install(DIRECTORY samples docs DESTINATION share/vernier USE_SOURCE_PERMISSIONS COMPONENT compiler PATTERN CMakeLists.txt EXCLUDE)
install(FILES NOTICES.md DESTINATION share/vernier COMPONENT runtime)
install(FILES README.md DESTINATION share/vernier COMPONENT compiler)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME vernier)
set(CPACK_PACKAGE_FILE_NAME vernier-${PROJECT_VERSION}-linux-x86_64)
set(CPACK_PACKAGE_CONTACT "The Vernier developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "CUDA-compatible toolkit for AMD GPUs and CPUs")
set(CPACK_PROJECT_CONFIG_FILE ${templates}/for_generator.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${templates}/leave_out_restricted.cmake)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME vernier-runtime)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "Runs programs that were built with Vernier. It needs no LLVM.")
# What is opened at run time does not show in the libraries' headers.
set(CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS libsleef3)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_RECOMMENDS libhsa-runtime64-1)
set(CPACK_DEBIAN_COMPILER_PACKAGE_NAME vernier)
set(CPACK_DEBIAN_COMPILER_DESCRIPTION "nvcc, headers, samples, CUDA's libraries, and the compiler for PTX and for GPUs that a program was not built for.")
set(CPACK_DEBIAN_COMPILER_PACKAGE_CONTROL_EXTRA ${templates}/debian/postinst ${templates}/debian/prerm)
# dpkg-shlibdeps misses libllvm22 when it takes the link that llvm-22-dev owns for the library.
set(CPACK_DEBIAN_COMPILER_PACKAGE_DEPENDS
  "vernier-runtime (= ${PROJECT_VERSION}), clang-22, g++, libllvm22, libomp-22-dev, libopenblas0, lld-22, rocm-device-libs")
include(CPack)
