# Language level, warnings and symbol visibility for everything that the C++ compiler builds.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(VERNIER_WARNINGS -Wall -Wextra -Wshadow)
if(VERNIER_WERROR)
  list(APPEND VERNIER_WARNINGS -Werror)
endif()
add_compile_options(${VERNIER_WARNINGS})
add_compile_definitions(VERNIER_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})
