# The flags that decide what code the kit compiles to.

set(NEBENCH_ARCH native CACHE STRING "The processor to build for: native, x86-64-v3, ...")

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  set(nebench_processor_flags -march=${NEBENCH_ARCH})
  if(NEBENCH_ARCH MATCHES "^x86-64-v[34]$")
    # Without these, Highway falls back to 128-bit vectors.
    list(APPEND nebench_processor_flags -maes -mpclmul)
  endif()
else()
  # Highway's NEON code needs the AES instructions, and the kernels need vectors of a known size.
  set(nebench_processor_flags -mcpu=${NEBENCH_ARCH}+crypto+nosve)
endif()

# Never -ffast-math: the host must see a NaN, and sums must keep their order.
set(nebench_math_flags -fno-math-errno -fno-trapping-math)
