cmake_minimum_required(VERSION 3.22)

# Another project that takes this one in, as FetchContent does, gets the SDK alone.
if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  option(NEBENCH_KIT "Compile the kit, and link plugins in C++ to it" OFF)
  add_subdirectory(sdk)
  return()
endif()

project(nebench VERSION 0.1.0 LANGUAGES C CXX)

option(NEBENCH_TESTS "Build the tests" ON)
option(NEBENCH_WERROR "Treat compiler warnings as errors" OFF)
set(NEBENCH_KIT ON)

include(cmake/Compiler.cmake)

# The build tree is laid out as an installation is, so the program finds its parts in one way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(NEBENCH_LIB_DIR ${PROJECT_BINARY_DIR}/lib/nebench)
# An installed program still finds libraries that are outside the system's folders.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

add_subdirectory(sdk)
add_subdirectory(plugins)
add_subdirectory(host)
include(cmake/Install.cmake)
include(cmake/Package.cmake)
if(NEBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
