find_package(Boost 1.74 REQUIRED CONFIG)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Spectra 1.0 REQUIRED CONFIG)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy)

# The C ABI and the header-only C++ layer over it.
add_library(nebench_sdk INTERFACE)
add_library(nebench::sdk ALIAS nebench_sdk)
target_include_directories(nebench_sdk INTERFACE include)
target_link_libraries(nebench_sdk INTERFACE Boost::headers Eigen3::Eigen)
# Eigen's own threading would make sums depend on the number of threads.
target_compile_definitions(nebench_sdk INTERFACE EIGEN_DONT_PARALLELIZE)

# The machinery that methods share. It links statically, so a plugin's bytes identify its code.
file(GLOB kit_sources CONFIGURE_DEPENDS kit/*.cpp)
add_library(nebench_kit STATIC ${kit_sources})
add_library(nebench::kit ALIAS nebench_kit)
target_link_libraries(nebench_kit PUBLIC nebench::sdk PkgConfig::Highway
                      PRIVATE OpenMP::OpenMP_CXX Spectra::Spectra)
target_compile_definitions(nebench_kit PUBLIC HWY_COMPILE_ONLY_STATIC)
set_target_properties(nebench_kit PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

# nebench_add_plugin(NAME SOURCE...) builds NAME.so, which exports the ABI's one symbol alone.
function(nebench_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE nebench::kit)
  target_link_options(${name} PRIVATE LINKER:--no-undefined
                      LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
endfunction()
