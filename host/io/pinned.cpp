#include "io/pinned.hpp"

#include <openssl/evp.h>

#include <algorithm>

#include <fmt/format.h>

#include "base/error.hpp"
#include "io/file.hpp"

namespace nebench::host {
namespace {

std::string hex_digest(std::string_view bytes, const EVP_MD* algorithm) {
  unsigned char digest[EVP_MAX_MD_SIZE];
  unsigned size = 0;
  EVP_Digest(bytes.data(), bytes.size(), digest, &size, algorithm, nullptr);
  return fmt::format("{:02x}", fmt::join(std::span(digest, size), ""));
}

std::string git_blob_id(const std::string& bytes) {
  return hex_digest(fmt::format("blob {}{}{}", bytes.size(), '\0', bytes), EVP_sha1());
}

}  // namespace

void check_pinned(const PinnedFile& file) {
  if (!fs::exists(file.path)) {
    refuse(
        "{} is missing. Download it from {} to that place, or set NEBENCH_DATA to a folder that "
        "has {}",
        file.path.string(), file.url,
        (file.path.parent_path().filename() / file.path.filename()).string());
  }
  const std::string bytes = read_raw(file.path);
  const std::string sha256 = hex_digest(bytes, EVP_sha256());
  if (std::ranges::count(file.sha256, sha256) > 0 ||
      (!file.git_blob.empty() && git_blob_id(bytes) == file.git_blob))
    return;
  refuse("{} is not the expected file (its SHA-256 is {}). Download it again from {}",
         file.path.string(), sha256, file.url);
}

}  // namespace nebench::host
