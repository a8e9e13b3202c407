# Two builds round alike if the compiler, the processor and the flags are the same, and the
# compiler's own macros name all three.
separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}")
execute_process(COMMAND ${CMAKE_CXX_COMPILER} ${nebench_processor_flags} ${flags} -dM -E -x c++ /dev/null
                OUTPUT_VARIABLE macros COMMAND_ERROR_IS_FATAL ANY)
string(MD5 arithmetic "${CMAKE_BUILD_TYPE} ${flags} ${macros}")
target_compile_definitions(test_golden PRIVATE ARITHMETIC="${arithmetic}")
