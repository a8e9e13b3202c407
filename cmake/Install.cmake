# The installation, which names no absolute path of its own and so can be moved. The program looks
# for its parts in lib/ and share/ beside bin/, so GNUInstallDirs does not apply.

# ship_folder(SOURCE DESTINATION) installs a folder, and links to it from the build tree.
function(ship_folder source destination)
  install(DIRECTORY ${source}/ DESTINATION ${destination} PATTERN __pycache__ EXCLUDE
          PATTERN results EXCLUDE)
  cmake_path(GET destination PARENT_PATH parent)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${source} ${PROJECT_BINARY_DIR}/${destination} SYMBOLIC)
endfunction()

ship_folder(datasets share/nebench/datasets)
ship_folder(examples share/nebench/examples)
ship_folder(plugins/python/nebench share/nebench/python/nebench)
ship_folder(experiments share/nebench/experiments)
ship_folder(sdk/templates share/nebench/templates)
ship_folder(sdk/include/nebench include/nebench)
install(DIRECTORY docs DESTINATION share/doc/nebench)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/nebench)

set_target_properties(nebench_kit PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${NEBENCH_LIB_DIR})
install(TARGETS nebench DESTINATION bin)
install(TARGETS nebench-worker nebench_kit DESTINATION lib/nebench)

# The CMake package, which is in the build tree too. -march=native means something else on another
# machine, and a user's flags may add to it, so each of the kit's vector instruction sets is named.
set(kit_flags ${nebench_math_flags})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  separate_arguments(own_flags UNIX_COMMAND "${CMAKE_CXX_FLAGS}")
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} ${own_flags} ${nebench_processor_flags} -dM -E -xc++ /dev/null
                  OUTPUT_VARIABLE macros COMMAND_ERROR_IS_FATAL ANY)
  foreach(set sse3 ssse3 sse4.1 sse4.2 avx avx2 fma f16c avx512f avx512dq avx512vl avx512bw)
    string(MAKE_C_IDENTIFIER __${set}__ macro)
    string(TOUPPER ${macro} macro)
    if(macros MATCHES ${macro})
      list(APPEND kit_flags -m${set})
    else()
      list(APPEND kit_flags -mno-${set})
    endif()
  endforeach()
else()
  list(APPEND kit_flags ${nebench_processor_flags})
endif()

include(CMakePackageConfigHelpers)
set(package_dir ${PROJECT_BINARY_DIR}/lib/cmake/nebench)
get_directory_property(Eigen3_VERSION DIRECTORY sdk DEFINITION Eigen3_VERSION)
configure_file(cmake/nebench-config.cmake.in ${package_dir}/nebench-config.cmake @ONLY)
write_basic_package_version_file(${package_dir}/nebench-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
configure_file(sdk/cmake/Plugin.cmake ${package_dir} COPYONLY)
configure_file(sdk/cmake/exports.map ${package_dir} COPYONLY)
install(DIRECTORY ${package_dir} DESTINATION lib/cmake)
