file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} dense/*.cpp dense/*.cu sparse/*.cpp)
vernier_library(cusolver SOVERSION 11 SOVERSION_IN_13 12 SOURCES ${sources} LIBRARIES cublas cusparse)
