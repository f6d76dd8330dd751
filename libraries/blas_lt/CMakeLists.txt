file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
vernier_library(cublasLt SOVERSION 12 SOVERSION_IN_13 13 SOURCES ${sources} LIBRARIES cublas)
