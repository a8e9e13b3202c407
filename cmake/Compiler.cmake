# The compiler settings of everything that this project builds.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  add_compile_options(-march=${NEBENCH_ARCH})
  if(NEBENCH_ARCH MATCHES "^x86-64-v[34]$")
    add_compile_options(-maes -mpclmul) # Without these, Highway falls back to 128-bit vectors.
  endif()
else()
  # Highway's NEON code needs the AES instructions, and the kernels need vectors of a known size.
  add_compile_options(-mcpu=${NEBENCH_ARCH}+crypto+nosve)
endif()

# Never -ffast-math: the host must see a NaN, and sums must keep their order.
add_compile_options(-fno-math-errno -fno-trapping-math)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC raises these falsely: in its own AVX-512 headers, and on views of temporary views.
  add_compile_options(-Wno-maybe-uninitialized -Wno-uninitialized -Wno-dangling-reference)
endif()
if(NEBENCH_WERROR)
  add_compile_options(-Werror)
endif()
add_link_options(LINKER:--as-needed)
