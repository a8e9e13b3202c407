add_library(scripted MODULE ${CMAKE_CURRENT_LIST_DIR}/scripted.c)
target_include_directories(scripted PRIVATE ${PROJECT_SOURCE_DIR}/sdk/include)
set_target_properties(scripted PROPERTIES PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures)
add_dependencies(fixtures scripted)
