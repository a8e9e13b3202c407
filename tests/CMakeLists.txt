find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC doctest::doctest rapidcheck host_plugin)
add_dependencies(test_support nebench-worker)

# test_suite(FOLDER DEPENDENCY...) makes that folder's sources the program and CTest test FOLDER.
function(test_suite folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE test_support ${ARGN})
  # Test code is not what has to be fast, and compiles in half the time.
  target_compile_options(test_${folder} PRIVATE -O1)
  set_target_properties(test_${folder} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${folder} COMMAND test_${folder})
endfunction()

find_path(LIBLINEAR_INCLUDE_DIR linear.h PATH_SUFFIXES liblinear REQUIRED)
find_library(LIBLINEAR_LIBRARY linear REQUIRED)
include_directories(SYSTEM ${LIBLINEAR_INCLUDE_DIR})

test_suite(sdk)
test_suite(kit)
test_suite(graph)
test_suite(protocol host_protocol)
test_suite(evaluate host_evaluate ${LIBLINEAR_LIBRARY})
test_suite(plugins)
add_dependencies(test_plugins plugins)
