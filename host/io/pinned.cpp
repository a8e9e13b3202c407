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

std::string hex_digest(std::initializer_list<std::string_view> parts, const EVP_MD* algorithm) {
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> state(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit_ex(state.get(), algorithm, nullptr);
  for (const std::string_view part : parts) EVP_DigestUpdate(state.get(), part.data(), part.size());
  unsigned char digest[EVP_MAX_MD_SIZE];
  unsigned size = 0;
  EVP_DigestFinal_ex(state.get(), digest, &size);
  return fmt::format("{:02x}", fmt::join(std::span(digest, size), ""));
}

/// Empty if the bytes are those of `file`.
std::string mismatch(const PinnedFile& file, std::string_view bytes) {
  const std::string sha256 = hex_digest({bytes}, EVP_sha256());
  const std::string blob_header = fmt::format("blob {}{}", bytes.size(), '\0');
  const bool accepted =
      std::ranges::count(file.sha256, sha256) > 0 ||
      (!file.git_blob.empty() && hex_digest({blob_header, bytes}, EVP_sha1()) == file.git_blob);
  return accepted ? "" : fmt::format("is not the expected file (its SHA-256 is {})", sha256);
}

struct Transfer {
  CURL* handle;
  const OnDownload& on_progress;
  std::string bytes;
  std::exception_ptr failure;

  static std::size_t receive(char* data, std::size_t, std::size_t size, void* self) noexcept {
    auto& [handle, on_progress, bytes, failure] = *static_cast<Transfer*>(self);
    try {
      curl_off_t declared = 0;
      curl_easy_getinfo(handle, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &declared);
      const std::uint64_t total = std::max<curl_off_t>(declared, 0);
      if (std::max<std::uint64_t>(total, bytes.size() + size) > bytes.capacity()) {
        const std::uint64_t room = total > 0 ? total : 2 * (bytes.size() + size);
        require_memory(room, "it");
        bytes.reserve(room);
      }
      bytes.append(data, size);
      on_progress(bytes.size(), total);
      return size;
    } catch (...) {
      failure = std::current_exception();
      return 0;
    }
  }
};

/// The file stays in memory until it is whole, so that no interruption leaves part of it behind.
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
    if (transfer.failure) std::rethrow_exception(transfer.failure);
    refuse("{}", *cause != '\0' ? cause : curl_easy_strerror(code));
  }
  return std::move(transfer.bytes);
}

}  // namespace

bool lies_in(const fs::path& path, const PinnedFile& file) {
  return std::ranges::mismatch(file.path, path).in1 == file.path.end();
}

std::vector<PinnedFile> missing_files(const DatasetSource& source, Needs needs) {
  std::vector<PinnedFile> missing;
  for (const PinnedFile& file : source.pinned) {
    const bool needed = !file.optional || (needs.labels && lies_in(source.labels, file)) ||
                        (needs.features && lies_in(source.features, file));
    if (needed && !fs::exists(file.path)) missing.push_back(file);
  }
  return missing;
}

void check_pinned(const PinnedFile& file) {
  if (file.sha256.empty() && file.git_blob.empty()) return;
  const std::string problem =
      mismatch(file, at_place(file.path, [&] { return read_raw(file.path); }));
  if (!problem.empty()) refuse("{} {}; remove it, and fetch it again", file.path.string(), problem);
}

void download(const PinnedFile& file, const OnDownload& on_progress) try {
  if (file.by_hand) refuse("it has no direct address with a known hash");
  require_writable(file.path);
  const std::string bytes = fetch(file.url, on_progress);
  if (const std::string problem = mismatch(file, bytes); !problem.empty())
    refuse("what arrived {}", problem);
  write_file(file.path, [&](std::ostream& out) { out << bytes; });
} catch (const std::runtime_error& error) {
  refuse("cannot download {}: {}. Get it from {} and put it there by hand", file.path.string(),
         error.what(), file.url.empty() ? "its publisher" : file.url);
}

}  // namespace nebench::host
