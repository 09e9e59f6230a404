#include "Outputs.hpp"

namespace Perf {

namespace {

/// A thread's vector lanes sum each segment. Or else a whole team does.
template <class Space, class T>
struct TeamLoop {
  Array<Space, int> offsets;
  Array<Space, T> terms, sums;
  bool by_team;

  KOKKOS_FUNCTION void operator()(
      const typename Kokkos::TeamPolicy<Space>::member_type& team) const {
    const int s =
        by_team ? team.league_rank() : team.league_rank() * team.team_size() + team.team_rank();
    if (s >= sums.extent_int(0)) return;
    const auto add = [&](int i, T& sum) { sum += terms(i); };
    T sum = 0;
    if (by_team) {
      Kokkos::parallel_reduce(Kokkos::TeamThreadRange(team, offsets(s), offsets(s + 1)), add, sum);
      Kokkos::single(Kokkos::PerTeam(team), [&] { sums(s) = sum; });
    } else {
      Kokkos::parallel_reduce(Kokkos::ThreadVectorRange(team, offsets(s), offsets(s + 1)), add,
                              sum);
      Kokkos::single(Kokkos::PerThread(team), [&] { sums(s) = sum; });
    }
  }
};

/// With `length` 0, half are empty, and one in x + 1 has x terms or more, up to a sixteenth of all.
std::vector<int> cut(int size, int length) {
  std::mt19937_64 random(3);
  std::uniform_real_distribution<double> chance(16.0 / size, 1);
  std::vector<int> offsets{0};
  while (offsets.back() < size)
    offsets.push_back(std::min(
        size, offsets.back() + (length != 0 ? length : static_cast<int>(1 / chance(random)) - 1)));
  return offsets;
}

template <class Space, class T>
std::vector<Contender> segments(Shape shape, int size, int length) {
  const auto pattern = shaped_pattern<T>(shape, length == 0 ? 16 : length, size);
  const auto starts = cut(size, length);
  const auto count = static_cast<int>(starts.size() - 1);
  const auto offsets = repeat<Space>(starts, starts.size());
  const auto terms = repeat<Space>(pattern, static_cast<std::size_t>(size));
  const Array<Space, T> sums("sums", starts.size() - 1);

  const auto length_of = [&](std::size_t s) {
    return static_cast<std::size_t>(starts[s + 1] - starts[s]);
  };
  std::size_t longest = 0;
  for (std::size_t s = 0; s < sums.size(); ++s)
    longest = length_of(s) > length_of(longest) ? s : longest;
  Probes<T> probes{{longest}, {}};
  if (longest + 1 != sums.size()) probes.places.push_back(sums.size() - 1);
  for (const std::size_t s : probes.places)
    probes.values.push_back(
        sum_of_repeat(pattern, length_of(s), static_cast<std::size_t>(starts[s])));
  const double loose = rounding_allowance<T>(length_of(longest)), scale = scale_of(pattern);
  const auto add = [&](const std::string& name, double allowance,
                       const std::function<void()>& run) {
    return writer<Space, T>(name, sums, probes, allowance, scale, run, /*waits=*/allowance == 0);
  };

  const Space space;
  std::vector all{add("View", 0, [=] { ReduceX::segmented_sum(space, offsets, terms, sums); }),
                  add("functor", 0, [=] {
                    ReduceX::segmented_sum(space, offsets, AddTerms<Space, T>{terms}, sums);
                  })};
  // The rival is the fastest of several ordinary ways, in a trial of each.
  std::vector<Contender> rivals;
  for (const int lanes : is_gpu<Space> ? std::vector{2, 4, 8, 32, 256} : std::vector{1}) {
    const bool by_team = lanes == 256;
    const int threads = !is_gpu<Space> ? 1 : by_team ? 256 : 256 / lanes;
    const Kokkos::TeamPolicy<Space> teams(by_team ? count : (count + threads - 1) / threads,
                                          threads, by_team ? 1 : lanes);
    rivals.push_back(add("fastest ordinary", loose, [=] {
      Kokkos::parallel_for(teams, TeamLoop<Space, T>{offsets, terms, sums, by_team});
    }));
  }
  if constexpr (is_gpu<Space>) {
    if (const auto vendor =
            vendor_segmented_sum<T>(offsets.data(), terms.data(), sums.data(), sums.size())) {
      all.push_back(add(vendor->library, loose, vendor->launch));
      rivals.push_back(add("fastest ordinary", loose, vendor->launch));
    }
  }
  std::vector<double> trials;
  for (const Contender& rival : rivals) {
    std::vector<double> times;
    sample(rival, 3, times);
    trials.push_back(summarize(times).median);
  }
  all.push_back(rivals[static_cast<std::size_t>(std::min_element(trials.begin(), trials.end()) -
                                                trials.begin())]);
  return all;
}

template <class Space, class T>
void add_segments_of(Shape shape) {
  for (const int length : {16, 1024, 0}) {
    for (const int power : size_powers<Space>()) {
      if (shape != Shape::tame && power != 10 && power != (is_gpu<Space> ? 24 : 20)) continue;
      const bool held = is_gpu<Space> && std::is_same_v<T, double>;
      compare(title<Space>("segments/" + data_name<T>(shape) + "/" +
                               (length == 0 ? "uneven" : "of " + std::to_string(length)),
                           two_to_the(power)),
              {{"View", "fastest ordinary",
                !held            ? 0
                : is_real(shape) ? 1.3
                                 : 20},
               {"functor", "fastest ordinary",
                !held || length != 16 ? 0.0
                : is_real(shape)      ? 2
                                      : 20}},
              [=] { return segments<Space, T>(shape, 1 << power, length); });
    }
  }
}

template <class Space>
void add_segments_on() {
  for (const Shape shape : shapes) add_segments_of<Space, double>(shape);
  add_segments_of<Space, float>(Shape::tame);
}

}  // namespace

void add_segments() {
  add_segments_on<Kokkos::DefaultExecutionSpace>();
  if constexpr (is_gpu<Kokkos::DefaultExecutionSpace>)
    add_segments_on<Kokkos::DefaultHostExecutionSpace>();
}

}  // namespace Perf
