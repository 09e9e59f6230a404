#include <ReduceX/number/FloatFormat.hpp>
#include <ReduceX/tuning/TuningFile.hpp>
#include <ReduceX/tuning/TuningStore.hpp>
#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <set>
#include <tuple>

namespace ReduceX {

namespace Impl {

namespace {

constexpr std::size_t max_searches = 10000;

/// A size class is the sizes that have the same number of bits.
int size_class(std::uint64_t length) { return length == 0 ? 0 : bit_width(length); }

bool matches(const TuningEntry& entry, const Request& request) {
  return request.length >= entry.min_size && request.length <= entry.max_size &&
         entry.rank.value_or(request.rank) == request.rank &&
         entry.value_bytes.value_or(request.value_bytes) == request.value_bytes;
}

auto conditions(const TuningEntry& e) {
  return std::tie(e.device, e.label, e.kind, e.rank, e.value_bytes, e.min_size, e.max_size);
}

class Store {
 public:
  std::mutex mutex;
  /// There is a file to load or to warn of. Host reductions take no lock unless this is set.
  std::atomic<bool> has_news = true;

  void set_file(TuningFile file, std::string path) {
    m_file = std::move(file);
    m_path = std::move(path);
    m_index.clear();
    for (const TuningEntry& entry : m_file.entries) {
      ByKind& lists = m_index[entry.device][entry.label.value_or("")];
      for (std::size_t k = 0; k < lists.size(); ++k) {
        const auto kind = static_cast<Kind>(k);
        if (entry.kind ? entry.kind == kind : is_reduction(kind)) lists[k].push_back(&entry);
      }
    }
    m_environment_read = true;
    has_news = true;
  }

  void forget_searches() { m_searches.clear(); }

  /// A faulty file throws once, so that a program that catches the error goes on without it.
  void read_environment() {
    if (std::exchange(m_environment_read, true)) return;
    const char* const path = std::getenv("REDUCEX_TUNING_FILE");  // NOLINT(concurrency-mt-unsafe)
    if (path != nullptr && *path != '\0')
      set_file(read_tuning_file(path, "ReduceX: REDUCEX_TUNING_FILE"), path);
  }

  void warn_of_other_devices(const std::string& device, const std::string& short_name = {}) {
    if (!has_news.exchange(false)) return;
    const auto is_foreign = [&](const TuningEntry& entry) {
      return entry.device != device && entry.device != short_name;
    };
    const auto& entries = m_file.entries;
    if (const auto first = std::find_if(entries.begin(), entries.end(), is_foreign);
        first != entries.end()) {
      std::fprintf(stderr,
                   "ReduceX: warning: %s: %td of %zu entries are for another device, such as "
                   "\"%s\", and are not applied to \"%s\"\n",
                   m_path.c_str(), std::count_if(entries.begin(), entries.end(), is_foreign),
                   entries.size(), first->device.c_str(), device.c_str());
    }
  }

  /// Returns whether any entry with this label matched.
  bool apply(const std::string& device, std::string_view label, const Request& request,
             Hints& hints) const {
    const auto of_device = m_index.find(device);
    if (of_device == m_index.end()) return false;
    const auto entries = of_device->second.find(label);
    if (entries == of_device->second.end()) return false;
    bool any = false;
    for (const TuningEntry* entry : entries->second[static_cast<std::size_t>(request.kind)]) {
      if (!matches(*entry, request)) continue;
      any = true;
      const auto finish = hints.finish;
      hints.set(entry->hints);
      // An entry for exact sums may be atomic unasked, but a call can mix in a rounded sum.
      if (request.order_matters && !m_file.allow_atomic_finishes && entry->hints.finish &&
          is_atomic(*entry->hints.finish)) {
        hints.finish = finish;
      }
    }
    return any;
  }

  const std::shared_ptr<Search>& search(const std::string& device, const Request& request) {
    const std::tuple key(request.kind, request.rank, request.value_bytes,
                         size_class(request.length), request.caller.label,
                         std::string_view(device));
    if (const auto found = m_searches.find(key); found != m_searches.end()) return found->second;
    if (m_searches.size() == max_searches) {
      refuse(request.caller.name(),
             "Autotune is already tuning " + std::to_string(max_searches) +
                 " labels and size classes, which is all that is allowed; a label "
                 "should not change from call to call");
    }
    return m_searches
        .emplace(Key(key), std::make_shared<Search>(request.hints, request.host_may_join))
        .first->second;
  }

  TuningFile with_settled_searches() const {
    TuningFile file = m_file;
    std::set<decltype(conditions(TuningEntry{}))> loaded;
    for (const TuningEntry& entry : m_file.entries) loaded.insert(conditions(entry));
    for (const auto& [key, search] : m_searches) {
      if (!search->is_settled()) continue;
      const auto& [kind, rank, value_bytes, bits, label, device] = key;
      const std::uint64_t end = std::uint64_t{1} << bits;
      const TuningEntry entry{device,      label,   kind,    rank,
                              value_bytes, end / 2, end - 1, search->best()};
      if (loaded.count(conditions(entry)) == 0) file.entries.push_back(entry);
    }
    return file;
  }

 private:
  using Key = std::tuple<Kind, int, std::size_t, int, std::string, std::string>;
  using ByKind = std::array<std::vector<const TuningEntry*>, kind_count>;
  using ByLabel = std::map<std::string, ByKind, std::less<>>;

  bool m_environment_read = false;
  TuningFile m_file;
  std::string m_path;
  std::map<std::string, ByLabel> m_index;  // By device. Entries with no label are under "".
  std::map<Key, std::shared_ptr<Search>, std::less<>> m_searches;
};

Store& store() {
  // Never destroyed: a static destructor may reduce, or save the tuning.
  static auto* const instance = new Store;
  return *instance;
}

void check_label(const Request& request) {
  if (request.hints.autotune && request.caller.label.empty() && request.kind != Kind::loop) {
    refuse(request.caller.name(), "Autotune needs a label, to know the calls that belong together");
  }
}

}  // namespace

void Trial::report(double microseconds) const {
  const std::lock_guard lock(store().mutex);
  m_search->report(m_candidate, microseconds);
}

Trial resolve_hints(const Request& request, const std::string& device,
                    const std::string& short_name, Hints& hints) {
  check_label(request);
  hints = request.defaults.get(request.workload());
  Trial trial;
  Store& all = store();
  const std::lock_guard lock(all.mutex);
  if (all.has_news) {
    all.read_environment();
    all.warn_of_other_devices(device, short_name);
  }
  const auto apply = [&](std::string_view label) {
    const bool any = !short_name.empty() && all.apply(short_name, label, request, hints);
    return all.apply(device, label, request, hints) || any;
  };
  apply("");
  // What an earlier run has saved for this label is not searched for again.
  if (!request.caller.label.empty() && !apply(request.caller.label) && request.hints.autotune) {
    const auto& search = all.search(device, request);
    const int candidate = search->next_trial();
    hints.set(candidate == Search::no_trial ? search->best() : search->hints(candidate));
    if (candidate != Search::no_trial) trial = Trial(search, candidate);
  }
  hints.set(request.hints);
  return trial;
}

// All other hints were checked when they were set.
void check_unused_hints(const Request& request, int concurrency, const std::string* device) {
  check_label(request);
  if (request.hints.occupancy) {
    const int block_size = request.hints.block_size.value_or(1);
    request.hints.occupancy->impl_rule().grid(
        {concurrency, 1, block_size, block_size, request.length});
  }
  if (Store& all = store(); all.has_news) {
    const std::lock_guard lock(all.mutex);
    all.read_environment();
    if (device != nullptr) all.warn_of_other_devices(*device);
  }
}

}  // namespace Impl

void load_tuning(const std::string& path) {
  Impl::TuningFile file = Impl::read_tuning_file(path, "ReduceX::load_tuning");
  const std::lock_guard lock(Impl::store().mutex);
  Impl::store().set_file(std::move(file), path);
}

void save_tuning(const std::string& path) {
  std::unique_lock lock(Impl::store().mutex);
  Impl::store().read_environment();
  const Impl::TuningFile file = Impl::store().with_settled_searches();
  lock.unlock();
  Impl::write_tuning_file(path, file);
}

void clear_tuning() {
  const std::lock_guard lock(Impl::store().mutex);
  Impl::store().set_file({}, {});
  Impl::store().forget_searches();
}

}  // namespace ReduceX
