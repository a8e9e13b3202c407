foreach(name scripted full_disk)
  add_library(${name} MODULE ${CMAKE_CURRENT_LIST_DIR}/${name}.c)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/sdk/include)
  set_target_properties(${name} PROPERTIES PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures)
  add_dependencies(fixtures ${name})
endforeach()
# It is preloaded into the shells of a method too, which a sanitizer's library would not let start.
target_compile_options(full_disk PRIVATE -fno-sanitize=all)
target_link_options(full_disk PRIVATE -fno-sanitize=all)
set_target_properties(full_disk PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures/apart)
