file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
vernier_library(cufft SOVERSION 11 SOVERSION_IN_13 12 SOURCES ${sources})
