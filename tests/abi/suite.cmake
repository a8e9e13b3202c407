# It sees the frozen header alone.
add_library(witness MODULE abi/v1/witness.c)
target_compile_options(witness PRIVATE -pedantic-errors)
set_target_properties(witness PROPERTIES PREFIX "" C_STANDARD 99 C_EXTENSIONS OFF
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures)
add_dependencies(test_abi witness)
