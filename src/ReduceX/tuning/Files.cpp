#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <ReduceX/Errors.hpp>
#include <ReduceX/tuning/Files.hpp>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <system_error>

namespace ReduceX::Impl {

namespace {

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

[[noreturn]] void fail(const std::string& what, int error) {
  throw std::system_error(error, std::generic_category(), what);
}

}  // namespace

std::string read_file(const std::string& path, std::size_t max_bytes, const std::string& where) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) fail(where + ": cannot open it", errno);
  std::string text;
  char chunk[4096];
  while (std::feof(file.get()) == 0) {
    text.append(chunk, std::fread(chunk, 1, sizeof chunk, file.get()));
    if (std::ferror(file.get()) != 0) fail(where + ": cannot read it", errno);
    if (text.size() > max_bytes)
      refuse(where, "the file is too large; allowed are ", max_bytes, " bytes");
  }
  return text;
}

void write_atomically(const std::string& path, const std::string& text, const std::string& where) {
  // Saving through a symbolic link changes its target, and keeps the link.
  std::error_code is_new;
  const std::string real = std::filesystem::canonical(path, is_new), target = is_new ? path : real;
  struct stat old{};
  const bool replaces = stat(target.c_str(), &old) == 0;
  if (replaces && !S_ISREG(old.st_mode))
    throw std::runtime_error(where + ": it is not a regular file");

  // Ranks on several machines may save to one path at once.
  const std::string draft = target + ".tmp" + std::to_string(std::random_device()());
  const File file(std::fopen(draft.c_str(), "wbx"));
  if (!file) fail(where + ": cannot write it", errno);
  const int descriptor = fileno(file.get());
  if ((replaces && fchmod(descriptor, old.st_mode & 07777) != 0) ||
      std::fwrite(text.data(), 1, text.size(), file.get()) != text.size() ||
      std::fflush(file.get()) != 0 || fsync(descriptor) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const int error = errno;
    std::remove(draft.c_str());
    fail(where + ": cannot write it", error);
  }
}

FolderLock::FolderLock(const std::string& folder, const std::string& where)
    : m_descriptor(open((folder + "/.lock").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)) {
  if (m_descriptor < 0) fail(where + ": cannot write to this folder", errno);
  int status = access(folder.c_str(), W_OK);
  while (status == 0 && (status = lockf(m_descriptor, F_LOCK, 0)) != 0 && errno == EINTR)
    status = 0;
  if (status == 0) return;
  const int error = errno;
  close(m_descriptor);
  fail(where + ": cannot write to this folder, or lock a file there", error);
}

FolderLock::~FolderLock() { close(m_descriptor); }

}  // namespace ReduceX::Impl
