# Freed memory that AddressSanitizer holds back would count against a method's estimate.
set_tests_properties(tutorial PROPERTIES ENVIRONMENT ASAN_OPTIONS=quarantine_size_mb=0)
