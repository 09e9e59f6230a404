#include "Comparison.hpp"
#include "support/Workloads.hpp"

namespace Perf {

namespace {

using ReduceX::tune;

/// Sum k is of k + 1 times a term: the same term for all, or one from each of ten arrays.
template <class Space, class T, std::size_t Arrays>
struct TenSumsWork {
  Array<Space, T> x;
  std::size_t stride;
  double expected = 0;

  explicit TenSumsWork(const WholeNumbers<Space, T>& data)
      : x(repeat<Space>(data.pattern, Arrays * data.size)), stride(Arrays == 1 ? 0 : data.size) {
    for (std::size_t k = 0; k < 10; ++k)
      expected += static_cast<double>((k + 1) * (k + 1)) * data.sum(k * stride);
  }
  template <class... Sums>
  KOKKOS_FUNCTION void operator()(int i, Sums&... sums) const {
    std::size_t k = 0;
    ((sums += static_cast<T>(k + 1) * x(k % Arrays * stride + static_cast<std::size_t>(i)), ++k),
     ...);
  }
  template <class Policy>
  double run(const Policy& policy) const {
    T s[10] = {};
    Kokkos::parallel_reduce(policy, *this, s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7], s[8],
                            s[9]);
    double digest = 0;
    for (int k = 0; k < 10; ++k) digest += (k + 1) * s[k];
    return digest;
  }
};

template <class Space, class T>
using TenSumsOfOne = TenSumsWork<Space, T, 1>;
template <class Space, class T>
using TenSumsOfTen = TenSumsWork<Space, T, 10>;

template <class Space, template <class, class> class Work>
void add_work(const std::string& name, int power, double gpu_limit) {
  compare(title<Space>("tuned/" + name + "/double", two_to_the(power)),
          {{"tuned", "Kokkos", is_gpu<Space> ? gpu_limit : 1.05}}, [=] {
            const WholeNumbers<Space, double> data(std::size_t{1} << power);
            const Work<Space, double> work(data);
            return std::vector{contender("Kokkos", work, data.range()),
                               contender("tuned", work, tune(data.range()))};
          });
}

template <class Space, class T>
void add_sum(int power) {
  const double gpu_limit = power == 10   ? 0.52
                           : power == 16 ? 0.6
                           : power == 20 ? 0.58
                           : power == 22 ? 0.62
                                         : 0;
  std::vector<Target> targets{{"tuned", "Kokkos", is_gpu<Space> ? gpu_limit : 1.05},
                              {"tuned", "CUB", power < 24 ? 0.0 : 1.0}};
  if (is_gpu<Space>) targets.push_back({"polled", "Kokkos"});
  compare(title<Space>(std::string("tuned/sum/") + type_name<T>, two_to_the(power)), targets, [=] {
    const WholeNumbers<Space, T> data(std::size_t{1} << power);
    const SumWork<Space, T> work(data);
    const auto expected = static_cast<T>(work.expected);
    std::vector<Contender> contenders;
    if (is_gpu<Space>) {
      contenders = vendor_sums(data.terms.data(), data.size, expected, 0);
      contenders.push_back(*empty_launch());
      contenders.push_back(contender("polled", expected, 0,
                                     [=, policy = tune(data.range(), ReduceX::Wait::poll)](T& sum) {
                                       ReduceX::parallel_reduce(policy, work.functor, sum);
                                     }));
    }
    contenders.push_back(contender("Kokkos", work, data.range()));
    contenders.push_back(contender("tuned", work, tune(data.range())));
    return contenders;
  });
}

template <class Space, int Rank>
void add_box(int edge) {
  compare(title<Space>("tuned box/double", std::to_string(edge) + "^" + std::to_string(Rank)),
          {{"box", "flat", is_gpu<Space> ? 1.08 : 0}, {"box", "Kokkos", is_gpu<Space> ? 0 : 1.05}},
          [=] {
            const WholeNumbers<Space, double> data(static_cast<std::size_t>(std::pow(edge, Rank)));
            const SumWork<Space, double> work(data);
            const auto box = AddBox<Space, double, Rank>::over(data.terms, edge);
            const auto over = [&](const char* name, const auto& policy) {
              return contender(name, work.expected, 0,
                               [=](double& sum) { Kokkos::parallel_reduce(policy, box, sum); });
            };
            return std::vector{contender("flat", work, tune(data.range())),
                               over("Kokkos", box.policy()), over("box", tune(box.policy()))};
          });
}

}  // namespace

void add_tuned_reductions() {
  using Space = Kokkos::DefaultExecutionSpace;
  for (const int power : size_powers<Space>()) {
    const double limit = power <= 20 ? 0.72 : 0;
    add_sum<Space, double>(power);
    add_sum<Space, float>(power);
    add_work<Space, MinWork>("min", power, limit);
    add_work<Space, MinLocWork>("minloc", power, limit);
    add_work<Space, SumMinMaxWork>("sum+min+max", power, limit);
  }
  add_work<Space, TenSumsOfOne>("ten sums of one array", 24, 0.9);
  add_work<Space, TenSumsOfTen>("ten sums of ten arrays", is_gpu<Space> ? 24 : 22, 0.9);
  add_box<Space, 2>(8192);
  add_box<Space, 3>(256);
  if (is_gpu<Space>) add_box<Space, 3>(512);
}

}  // namespace Perf
