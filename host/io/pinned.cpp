#include "io/pinned.hpp"

#include <curl/curl.h>
#include <openssl/evp.h>

#include <algorithm>
#include <memory>
#include <ostream>

#include <fmt/ranges.h>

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

/// Empty if the bytes are those of `file`.
std::string mismatch(const PinnedFile& file, const std::string& bytes) {
  const std::string sha256 = hex_digest(bytes, EVP_sha256());
  const bool accepted = std::ranges::count(file.sha256, sha256) > 0 ||
                        (!file.git_blob.empty() && git_blob_id(bytes) == file.git_blob);
  return accepted ? "" : fmt::format("is not the expected file (its SHA-256 is {})", sha256);
}

struct Transfer {
  CURL* handle;
  const OnDownload& on_progress;
  std::string bytes;

  static std::size_t receive(char* data, std::size_t, std::size_t size, void* self) noexcept try {
    auto& [handle, on_progress, bytes] = *static_cast<Transfer*>(self);
    bytes.append(data, size);
    curl_off_t total = 0;
    curl_easy_getinfo(handle, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &total);
    on_progress(bytes.size(), std::max<curl_off_t>(total, 0));
    return size;
  } catch (const std::exception&) {
    return 0;
  }
};

std::string fetch(const std::string& url, const OnDownload& on_progress) {
  if (!url.starts_with("https://") && !url.starts_with("http://")) refuse("it has no web address");
  constexpr long patience_seconds = 60;
  const std::unique_ptr<CURL, void (*)(CURL*)> handle(curl_easy_init(), curl_easy_cleanup);
  Transfer transfer{handle.get(), on_progress};
  char cause[CURL_ERROR_SIZE] = "";
  curl_easy_setopt(handle.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(handle.get(), CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(handle.get(), CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(handle.get(), CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(handle.get(), CURLOPT_CONNECTTIMEOUT, patience_seconds);
  curl_easy_setopt(handle.get(), CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(handle.get(), CURLOPT_LOW_SPEED_TIME, patience_seconds);
  curl_easy_setopt(handle.get(), CURLOPT_ERRORBUFFER, cause);
  curl_easy_setopt(handle.get(), CURLOPT_WRITEFUNCTION, Transfer::receive);
  curl_easy_setopt(handle.get(), CURLOPT_WRITEDATA, &transfer);
  if (const CURLcode code = curl_easy_perform(handle.get()); code != CURLE_OK) {
    refuse("{}", *cause != '\0' ? cause : curl_easy_strerror(code));
  }
  return std::move(transfer.bytes);
}

}  // namespace

void check_pinned(const PinnedFile& file) {
  const std::string problem =
      mismatch(file, at_place(file.path, [&] { return read_raw(file.path); }));
  if (!problem.empty())
    refuse("{} {}; remove it, and it will be downloaded again", file.path.string(), problem);
}

void download(const PinnedFile& file, const OnDownload& on_progress) try {
  const std::string bytes = fetch(file.url, on_progress);
  if (const std::string problem = mismatch(file, bytes); !problem.empty())
    refuse("what arrived {}", problem);
  write_file(file.path, [&](std::ostream& out) { out << bytes; });
} catch (const std::runtime_error& error) {
  refuse("cannot download {}: {}. Get it from {} and put it there by hand", file.path.string(),
         error.what(), file.url.empty() ? "its publisher" : file.url);
}

}  // namespace nebench::host
