find_path(LIBLINEAR_INCLUDE_DIR linear.h PATH_SUFFIXES liblinear REQUIRED)
find_library(LIBLINEAR_LIBRARY linear REQUIRED)
target_include_directories(test_evaluate SYSTEM PRIVATE ${LIBLINEAR_INCLUDE_DIR})
target_link_libraries(test_evaluate PRIVATE ${LIBLINEAR_LIBRARY})
