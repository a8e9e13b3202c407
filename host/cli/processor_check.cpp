// A build is tuned to one kind of processor. On another, as on a mixed cluster, this gives a
// message before any code can meet an instruction that is missing.
#include <unistd.h>

#include <cstdio>

#ifdef __x86_64__

namespace {

__attribute__((constructor(101), target("arch=x86-64"))) void check_processor() {
  __builtin_cpu_init();
  const char* missing = nullptr;
#ifdef __AVX512VBMI2__
  if (!__builtin_cpu_supports("avx512vbmi2")) missing = "AVX-512 VBMI2";
#endif
#ifdef __AVX512F__
  if (!__builtin_cpu_supports("avx512f")) missing = "AVX-512";
#endif
#ifdef __AVX2__
  if (!__builtin_cpu_supports("avx2")) missing = "AVX2";
#endif
  if (missing == nullptr) return;
  std::fputs("nebench: this processor lacks ", stderr);
  std::fputs(missing, stderr);
  std::fputs(", which this build needs; build here, or with a lower NEBENCH_ARCH\n", stderr);
  _exit(2);
}

}  // namespace

#endif
