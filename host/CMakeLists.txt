find_package(cereal REQUIRED)
find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PkgConfig REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)

# Not by pkg-config, since conda-forge's matio.pc asks for an hdf5.pc that it does not ship.
find_path(MATIO_INCLUDE_DIR matio.h REQUIRED)
find_library(MATIO_LIBRARY matio REQUIRED)
add_library(matio::matio UNKNOWN IMPORTED)
set_target_properties(matio::matio PROPERTIES IMPORTED_LOCATION ${MATIO_LIBRARY}
                      INTERFACE_INCLUDE_DIRECTORIES ${MATIO_INCLUDE_DIR})

# host_library(FOLDER DEPENDENCY...) makes the library host_FOLDER of that folder's sources.
function(host_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
  add_library(host_${folder} STATIC ${sources})
  target_include_directories(host_${folder} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(host_${folder} PUBLIC ${ARGN})
endfunction()

# Each uses only those above it.
host_library(base nebench::kit fmt::fmt FastFloat::fast_float PkgConfig::xxhash)
host_library(graph host_base)
host_library(io host_graph CURL::libcurl LibArchive::LibArchive nlohmann_json::nlohmann_json
             OpenSSL::Crypto matio::matio PkgConfig::yaml pugixml::pugixml)
host_library(protocol host_io)
host_library(plugin host_graph cereal::cereal Threads::Threads ${CMAKE_DL_LIBS})
host_library(learn host_graph)
host_library(store host_io PkgConfig::sqlite)
host_library(tasks host_protocol host_plugin host_learn host_store)
host_library(judge host_tasks)
host_library(experiment host_tasks)
host_library(run host_experiment host_judge)
host_library(report host_judge)
host_library(validate host_run)
if(fmt_VERSION VERSION_GREATER_EQUAL 12) # Whose core.h lacks fmt::format without this.
  target_compile_definitions(host_base PUBLIC FMT_DEPRECATED_HEAVY_CORE)
endif()
target_compile_definitions(host_run PUBLIC NEBENCH_VERSION="${PROJECT_VERSION}")

add_executable(nebench-worker plugin/main.cpp)
target_link_libraries(nebench-worker PRIVATE host_plugin)
set_target_properties(nebench-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${NEBENCH_LIB_DIR})

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(nebench ${cli_sources})
target_link_libraries(nebench PRIVATE host_report host_validate CLI11::CLI11)
add_dependencies(nebench nebench-worker)

target_compile_options(nebench PRIVATE ${NEBENCH_COLD_FLAGS})
target_compile_options(host_validate PRIVATE ${NEBENCH_COLD_FLAGS})
file(GLOB figure_sources report/figures/*.cpp)
set_source_files_properties(${figure_sources} PROPERTIES COMPILE_OPTIONS ${NEBENCH_COLD_FLAGS})
