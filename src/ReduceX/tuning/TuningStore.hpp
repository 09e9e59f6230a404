#pragma once

// The loaded tuning file and the running searches, as the engines ask them. Thread-safe.

#include <ReduceX/tuning/Defaults.hpp>
#include <ReduceX/tuning/Search.hpp>
#include <chrono>
#include <memory>

namespace ReduceX {

/// Replaces the loaded tuning file, the one named by REDUCEX_TUNING_FILE included. A file that
/// cannot be read throws std::runtime_error, and a faulty one std::invalid_argument; either way
/// nothing changes. Thread-safe, as are the other two.
void load_tuning(const std::string& path);

/// Writes the loaded entries and those that autotuning has settled on, atomically.
void save_tuning(const std::string& path);

/// Forgets the loaded file and all that autotuning has learnt.
void clear_tuning();

}  // namespace ReduceX

namespace ReduceX::Impl {

/// A call that autotuning wants timed.
class Trial {
 public:
  using Clock = std::chrono::steady_clock;

  Trial() = default;
  Trial(std::shared_ptr<Search> search, int candidate)
      : m_search(std::move(search)), m_candidate(candidate) {}

  explicit operator bool() const { return m_search != nullptr; }
  void report(double microseconds) const;
  void report_since(Clock::time_point start) const {
    report(std::chrono::duration<double, std::micro>(Clock::now() - start).count());
  }

 private:
  std::shared_ptr<Search> m_search;
  int m_candidate = 0;
};

/// Sets every hint in `hints`, from the first that has it: the code, autotuning, the file, the
/// space's defaults. A file's entries for `short_name`, if any, apply before those for `device`.
Trial resolve_hints(const Request& request, const std::string& device,
                    const std::string& short_name, Hints& hints);

/// Which of two ways a call site should take for so many indices. It sets `trial` if that is free,
/// and the call is to be timed.
int choose_way(const void* call_site, std::uint64_t length, Trial& trial);

/// For kernels that no hint steers: throws for a hint or a tuning file that is invalid anywhere.
/// `device` is the host's name if the program has no other device, else null.
Trial check_unused_hints(const Request& request, int concurrency, const std::string* device);

}  // namespace ReduceX::Impl
