#include <ReduceX/number/FloatFormat.hpp>
#include <ReduceX/tuning/Page.hpp>
#include <ReduceX/tuning/Progress.hpp>
#include <ReduceX/tuning/TuningStore.hpp>
#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>

namespace ReduceX {

namespace Impl {

namespace {

constexpr std::size_t max_searches = 10000;

bool matches(const TuningEntry& entry, const Request& request) {
  return request.length >= entry.min_size && request.length <= entry.max_size &&
         entry.rank.value_or(request.rank) == request.rank &&
         entry.value_bytes.value_or(request.value_bytes) == request.value_bytes;
}

bool have_same_hints(const Search::Candidate& a, const Search::Candidate& b) {
  return code_for(a.hints) == code_for(b.hints);
}

class Store;
Store& store();

class Store {
 public:
  std::mutex mutex;
  /// There is a file to load or to warn of. Most calls take no lock unless this is set.
  std::atomic<bool> has_news = true;
  std::atomic<bool> tunes_all = false, has_entries = false;
  Searches searches;
  std::map<std::pair<const void*, int>, std::shared_ptr<Search>> ways;  ///< By call site and size.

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
    has_news = true, has_entries = !m_file.entries.empty();
  }

  /// A faulty file or folder throws once, so that a program that catches the error goes on without.
  void read_environment() {
    const char* const folder = std::getenv("REDUCEX_AUTOTUNE");  // NOLINT(concurrency-mt-unsafe)
    if (!std::exchange(m_folder_read, true) && folder != nullptr && *folder != '\0') {
      m_folder = std::filesystem::absolute(folder);
      searches = open_progress(m_folder);
      tunes_all = std::atexit([] { store().save(); }) == 0;
    }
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

  /// Sets the hints that the search for this call wants next. Without `hints`, it is only timed.
  Trial search(const std::string& device, const Request& request, Hints* hints) {
    const std::tuple key(request.kind, request.rank, request.value_bytes,
                         request.length == 0 ? 0 : bit_width(request.length), request.caller.label,
                         std::string_view(device));
    auto found = searches.find(key);
    if (found == searches.end() && searches.size() >= max_searches) {
      if (!request.hints.autotune || hints == nullptr) return {};
      refuse(request.caller.name(), "Autotune is already tuning ", max_searches,
             " labels and size classes, which is all that is allowed; a label "
             "should not change from call to call");
    }
    if (found == searches.end()) found = searches.emplace(SearchKey(key), nullptr).first;
    std::shared_ptr<Search>& own = found->second;
    if (!own || own->calls == 0) {
      // An earlier run's search serves only if the code still sets the same hints.
      auto wanted =
          hints != nullptr ? Search::candidates_for(request) : std::vector<Search::Candidate>(1);
      if (!own || !std::equal(wanted.begin(), wanted.end(), own->candidates().begin(),
                              own->candidates().end(), have_same_hints))
        own = std::make_shared<Search>(std::move(wanted));
    }
    const int next = own->next_trial();
    if (hints != nullptr) hints->set((next == Search::no_trial ? own->best() : (*own)[next]).hints);
    return next == Search::no_trial ? Trial() : Trial(own, next);
  }

  TuningFile with_settled_searches() const { return with_settled(m_file, searches); }

 private:
  void save() try {
    const std::lock_guard lock(mutex);
    save_progress(m_folder, searches, m_file);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }

  using ByKind = std::array<std::vector<const TuningEntry*>, kind_count>;
  using ByLabel = std::map<std::string, ByKind, std::less<>>;

  bool m_environment_read = false, m_folder_read = false;
  TuningFile m_file;
  std::string m_path, m_folder;
  std::map<std::string, ByLabel> m_index;  // By device. Entries with no label are under "".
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

static Trial apply_store(const Request& request, const std::string& device,
                         const std::string& short_name, Hints& hints) {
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
  if (!request.caller.label.empty() && !apply(request.caller.label) && request.may_search &&
      (request.hints.autotune || all.tunes_all))
    trial = all.search(device, request, &hints);
  return trial;
}

Trial resolve_hints(const Request& request, const std::string& device,
                    const std::string& short_name, Hints& hints) {
  check_label(request);
  hints = request.defaults.changes(request.kind);
  const Store& all = store();
  Trial trial = all.has_news || all.has_entries || all.tunes_all || request.hints.autotune
                    ? apply_store(request, device, short_name, hints)
                    : Trial();
  hints.set(request.hints);
  hints = request.defaults.complete(request.workload(), hints);
  return trial;
}

int choose_way(const void* call_site, std::uint64_t length, Trial& trial) {
  constexpr std::size_t calls = 8;
  const std::lock_guard lock(store().mutex);
  std::shared_ptr<Search>& search = store().ways[{call_site, bit_width(length)}];
  if (!search) search = std::make_shared<Search>(std::vector<Search::Candidate>(2));
  if (trial || search->trials() == calls) return search->best_number();
  const int next = search->next_trial();
  return trial = Trial(search, next), next;
}

// All other hints were checked when they were set.
Trial check_unused_hints(const Request& request, int concurrency, const std::string* device) {
  check_label(request);
  if (request.hints.occupancy) {
    const int block_size = request.hints.block_size.value_or(1);
    request.hints.occupancy->impl_rule().grid(
        {concurrency, 1, block_size, block_size, request.length});
  }
  Store& all = store();
  if (!all.has_news && !all.tunes_all) return {};
  const std::lock_guard lock(all.mutex);
  all.read_environment();
  if (device != nullptr) all.warn_of_other_devices(*device);
  if (!all.tunes_all || request.caller.label.empty()) return {};
  return all.search(device != nullptr ? *device : "", request, nullptr);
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
  Impl::store().searches.clear();
}

}  // namespace ReduceX
