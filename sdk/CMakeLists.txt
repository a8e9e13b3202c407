# Other projects take this folder in, so it sets no flag but those of its own targets.
set(nebench_include_dir ${CMAKE_CURRENT_SOURCE_DIR}/include)
include(cmake/Plugin.cmake)
if(NOT NEBENCH_KIT)
  return()
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Spectra 1.0 REQUIRED CONFIG)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy)
include(cmake/CodeFlags.cmake)

# The machinery that methods share. It links statically, so a plugin's bytes identify its code.
file(GLOB kit_sources CONFIGURE_DEPENDS kit/*.cpp)
add_library(nebench_kit STATIC ${kit_sources})
add_library(nebench::kit ALIAS nebench_kit)
target_link_libraries(nebench_kit PUBLIC nebench::sdk PkgConfig::Highway
                      PRIVATE OpenMP::OpenMP_CXX Spectra::Spectra)
target_compile_definitions(nebench_kit PUBLIC HWY_COMPILE_ONLY_STATIC)
# A plugin and the kit share Eigen's inline functions, so both must be built for one processor.
target_compile_options(nebench_kit PUBLIC ${nebench_processor_flags} ${nebench_math_flags}
                       PRIVATE $<$<CONFIG:>:-O3>)
set_target_properties(nebench_kit PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
