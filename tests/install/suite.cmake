set_property(SOURCE support/installation.cpp PROPERTY COMPILE_DEFINITIONS
             C_COMPILER="${CMAKE_C_COMPILER}" CXX_COMPILER="${CMAKE_CXX_COMPILER}"
             CXX_FLAGS="${CMAKE_CXX_FLAGS}")

# The tests build these as users do. This target only tells clang-tidy their flags.
add_library(built_by_tests OBJECT EXCLUDE_FROM_ALL install/plugin/method.cpp clang/plugin/method.cpp
            ${PROJECT_SOURCE_DIR}/sdk/templates/method.c ${PROJECT_SOURCE_DIR}/sdk/templates/method.cpp)
target_link_libraries(built_by_tests PRIVATE nebench::kit)
