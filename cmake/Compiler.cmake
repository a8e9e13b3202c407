# The compiler settings of everything that this project builds.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(sdk/cmake/CodeFlags.cmake)
add_compile_options(${nebench_processor_flags} ${nebench_math_flags})
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC raises these falsely: in its own AVX-512 headers, on views of temporary views, and in a
  # precompiled std::string_view.
  add_compile_options(-Wno-maybe-uninitialized -Wno-uninitialized -Wno-dangling-reference
                      -Wno-stringop-overread)
endif()
# The tests, the command line and the figures need not be fast, and compile in half the time at -O1.
set(NEBENCH_COLD_FLAGS -O1 CACHE STRING "The optimisation of code whose speed does not matter")
# Nearly every file of the host and the tests reads these, which takes longer than compiling it.
set(nebench_common_headers <algorithm> <chrono> <cmath> <filesystem> <fstream> <functional> <future> <list> <map>
    <memory> <numeric> <optional> <ranges> <set> <span> <sstream> <thread> <unordered_map> <vector> <fmt/ranges.h>)
if(NEBENCH_WERROR)
  add_compile_options(-Werror)
endif()
add_link_options(LINKER:--as-needed)
