target_sources(test_command PRIVATE ${PROJECT_SOURCE_DIR}/plugins/command/words.cpp)
target_include_directories(test_command PRIVATE ${PROJECT_SOURCE_DIR}/plugins)
