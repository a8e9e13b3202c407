# What a plugin's project gets, from the sources and from an installation alike. It needs
# nebench_include_dir. A project without C++ gets the ABI's header alone, and needs nothing else.

add_library(nebench_abi INTERFACE)
add_library(nebench::abi ALIAS nebench_abi)
target_include_directories(nebench_abi INTERFACE ${nebench_include_dir})

if(CMAKE_CXX_COMPILER_LOADED)
  find_package(Boost 1.74 REQUIRED CONFIG)
  find_package(Eigen3 ${nebench_eigen_version} REQUIRED NO_MODULE)

  # The header-only C++ layer.
  add_library(nebench_sdk INTERFACE)
  add_library(nebench::sdk ALIAS nebench_sdk)
  target_link_libraries(nebench_sdk INTERFACE nebench::abi Boost::headers Eigen3::Eigen)
  target_compile_features(nebench_sdk INTERFACE cxx_std_20)
  # Eigen's own threading would make sums depend on the number of threads.
  target_compile_definitions(nebench_sdk INTERFACE EIGEN_DONT_PARALLELIZE)
endif()

# nebench_add_plugin(NAME SOURCE...) builds NAME.so, which exports the ABI's one symbol alone.
function(nebench_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  list(FILTER ARGN EXCLUDE REGEX "\\.[ch]$")
  if(NOT ARGN) # All of it is C.
    target_link_libraries(${name} PRIVATE nebench::abi m)
  elseif(TARGET nebench::kit)
    target_link_libraries(${name} PRIVATE nebench::kit)
  else()
    target_link_libraries(${name} PRIVATE nebench::sdk)
  endif()
  target_link_options(${name} PRIVATE LINKER:--no-undefined
                      LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden
                        CXX_VISIBILITY_PRESET hidden)
endfunction()
