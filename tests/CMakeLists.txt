find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC doctest::doctest rapidcheck host_report host_run)
target_compile_options(test_support PRIVATE ${NEBENCH_COLD_FLAGS})
target_precompile_headers(test_support PRIVATE ${nebench_common_headers} <rapidcheck.h>)
add_dependencies(test_support nebench-worker)
add_subdirectory(fixtures)

target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")

set_property(SOURCE support/installation.cpp PROPERTY COMPILE_DEFINITIONS
             C_COMPILER="${CMAKE_C_COMPILER}" CXX_COMPILER="${CMAKE_CXX_COMPILER}"
             CXX_FLAGS="${CMAKE_CXX_FLAGS}")

# The tests build these as users do. This target only tells clang-tidy their flags.
add_library(built_by_tests OBJECT EXCLUDE_FROM_ALL install/plugin/method.cpp clang/plugin/method.cpp
            ${PROJECT_SOURCE_DIR}/sdk/templates/method.c ${PROJECT_SOURCE_DIR}/sdk/templates/method.cpp)
target_link_libraries(built_by_tests PRIVATE nebench::kit)

# Each folder with a NAME_test.cpp is a suite: the program test_FOLDER, and the CTest test FOLDER.
# A suite that prints SKIPPED: counts as skipped, so tests that may skip have folders of their own.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM suites REPLACE "/.*" "")
list(REMOVE_DUPLICATES suites)
# `make sanitize` sets these two: a list of suites not to build, and flags for doctest.
list(REMOVE_ITEM suites ${NEBENCH_WITHOUT_SUITES})
foreach(folder IN LISTS suites)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE test_support)
  target_compile_options(test_${folder} PRIVATE ${NEBENCH_COLD_FLAGS})
  target_precompile_headers(test_${folder} REUSE_FROM test_support)
  set_target_properties(test_${folder} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(test_${folder} plugins fixtures nebench)
  add_test(NAME ${folder} COMMAND test_${folder} ${NEBENCH_TEST_FLAGS})
  set_tests_properties(${folder} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
  include(${folder}/suite.cmake OPTIONAL)
endforeach()
