# The fuzzer, which is a project of its own because it needs Clang. `make fuzz` builds and runs it.
cmake_minimum_required(VERSION 3.21)
project(nebench_fuzz CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET fmt libarchive libxxhash pugixml yaml-cpp)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
set(sources base/hash base/system base/text graph/dataset graph/features graph/graph
    graph/name_index graph/sparse_rows io/adjacency io/numbered_edges
    io/dialect io/edge_list io/edge_values io/file io/gml io/graph_records io/json_graph
    io/json_walk io/label_file io/linqs io/matrix_market io/npy io/plain_text io/row_scanner io/table
    io/vectors io/xml_graph io/yaml)
list(TRANSFORM sources REPLACE ".+" "${root}/host/\\0.cpp")
add_executable(fuzzer entry.cpp targets.cpp ${sources} ${root}/sdk/kit/aligned.cpp
               ${root}/sdk/kit/large_vector.cpp ${root}/sdk/kit/parallel.cpp
               ${root}/sdk/kit/vector_files.cpp)
target_include_directories(fuzzer PRIVATE ${root}/host ${root}/sdk/include)
target_link_libraries(fuzzer PRIVATE PkgConfig::libraries gomp)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzzer PRIVATE ${sanitizers} -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS)
target_link_options(fuzzer PRIVATE ${sanitizers})
