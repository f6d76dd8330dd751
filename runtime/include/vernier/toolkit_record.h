/* nvcc compiles this into every program, so that the static runtime finds the toolkit that built it. */
#ifdef __VERNIER_TOOLKIT_LIBRARIES__
extern "C" __attribute__((weak, visibility("hidden"))) const char* __vernier_toolkit_libraries(void) {
  return __VERNIER_TOOLKIT_LIBRARIES__;
}
#endif
