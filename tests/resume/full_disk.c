/* Preloaded into a program, this makes every disk look full to posix_fallocate. */
#include <errno.h>
#include <sys/types.h>

int posix_fallocate(int descriptor, off_t offset, off_t length) {
  (void)descriptor;
  (void)offset;
  (void)length;
  return ENOSPC;
}
