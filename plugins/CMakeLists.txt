# Each folder here is one plugin, built exactly as a third party's is.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${NEBENCH_LIB_DIR}/plugins)
add_custom_target(plugins)

file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM entries CMakeLists.txt)
foreach(name IN LISTS entries)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  nebench_add_plugin(${name} ${sources})
  add_dependencies(plugins ${name})
  include(${name}/plugin.cmake OPTIONAL)
  install(TARGETS ${name} DESTINATION lib/nebench/plugins)
endforeach()
