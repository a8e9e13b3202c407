cmake_minimum_required(VERSION 3.22)
project(nebench VERSION 0.1.0 LANGUAGES C CXX)

option(NEBENCH_TESTS "Build the tests" ON)
option(NEBENCH_WERROR "Treat compiler warnings as errors" OFF)
set(NEBENCH_ARCH native CACHE STRING "The processor to build for: native, x86-64-v3, ...")

include(cmake/Compiler.cmake)

# The build tree is laid out as an installation is, so the program finds its parts in one way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(NEBENCH_LIB_DIR ${PROJECT_BINARY_DIR}/lib/nebench)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/nebench)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/datasets ${PROJECT_BINARY_DIR}/share/nebench/datasets SYMBOLIC)

add_subdirectory(sdk)
add_subdirectory(plugins)
add_subdirectory(host)
if(NEBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
