// Each collective alone, in a kernel of its own. These run on the GPU, or else on the stand-in.

#include <ReduceX.hpp>

#include "support/Inputs.hpp"

#ifndef REDUCEX_IMPL_HAS_GPU
#include "engine/gpu/StandIn.hpp"
#endif

namespace {

using namespace ReduceX::Impl;
using namespace ReduceX::Impl::Gpu;
using ReduceX::Fence;
using Fixed = FixedFormat<double>;

constexpr Caller caller{"TestCollectives"};

#ifdef REDUCEX_IMPL_HAS_GPU
using Device = VendorDevice;
Launcher make_launcher() { return Device::launcher(Kokkos::DefaultExecutionSpace(), caller); }
#else
using Device = Testing::StandInDevice<true>;
Launcher make_launcher() {
  static Context context(std::make_unique<Testing::StandInRuntime>(Testing::mi300x));
  return {context, nullptr, caller};
}
#endif

using Outbox = StampedWords<Device, true>;

/// Runs `Body::run(outbox, arguments...)`, and returns the words that it sends.
template <class Body, class... Arguments>
std::vector<std::uint32_t> words_from(Launcher& launcher, std::size_t count, std::uint64_t blocks,
                                      std::uint64_t threads, const Arguments&... arguments) {
  const Outbox outbox{launcher.open_outbox(count), launcher.stamp()};
  const Kernel kernel = Device::kernel_for<Kokkos::LaunchBounds<>, Body, Outbox, Arguments...>();
  launcher.run({kernel, blocks, threads, Fixed::digits * 8 * max_banks + 16},
               {&outbox, static_cast<const void*>(&arguments)...});
  launcher.submit();
  std::vector<std::uint32_t> words(count);
  launcher.receive(words.size(), [&](std::size_t k, std::uint32_t word) { words[k] = word; });
  launcher.end();
  return words;
}

/// Consecutive threads. Two runs join only if the first ends where the second begins.
struct Threads {
  unsigned first, count;
};
struct JoinThreads {
  REDUCEX_IMPL_DEVICE void init(Threads& run) const { run = {Device::thread(), 1}; }
  REDUCEX_IMPL_DEVICE void operator()(Threads& run, const Threads& next) const {
    run.count = run.first + run.count == next.first ? run.count + next.count : 0;
  }
};

struct InWarp {
  REDUCEX_IMPL_DEVICE static void run(const Outbox& outbox, unsigned group) {
    Threads own{Device::thread(), 1};
    Lanes<Device>{Device::thread() / group * group, group, Device::thread() % group}.join_to_first(
        own, JoinThreads{});
    if (Device::thread() % group == 0) outbox.store(Device::thread() / group, own.count);
  }
};

TEST(Collectives, AWarpJoinsEachGroupInOrder) {
  const auto warp = static_cast<unsigned>(make_launcher().context().properties().warp_size);
  for (const auto& [lanes, group] : {std::pair(warp, warp), {warp, 4U}, {warp, 1U}, {7U, 7U}}) {
    Launcher launcher = make_launcher();
    EXPECT_EQ(words_from<InWarp>(launcher, lanes / group, 1, lanes, group),
              std::vector<std::uint32_t>(lanes / group, group));
  }
}

struct InBlock {
  REDUCEX_IMPL_DEVICE static void run(const Outbox& outbox) {
    BlockJoin<Device, Threads, JoinThreads> block({}, Device::shared());
    block.combine();
    block.store(outbox, 0);
  }
};

TEST(Collectives, ABlockJoinsItsThreadsInOrder) {
  for (const unsigned threads : {1U, 33U, 64U, 200U}) {
    Launcher launcher = make_launcher();
    EXPECT_EQ(words_from<InBlock>(launcher, 2, 1, threads),
              (std::vector<std::uint32_t>{0, threads}));
  }
}

struct Terms {
  const std::uint64_t* bits;
  std::size_t count;

  template <class Sum>
  REDUCEX_IMPL_DEVICE void add_to(const Sum& sum) const {
    for (std::size_t i = Device::block() * Device::threads() + Device::thread(); i < count;
         i += std::size_t{Device::blocks()} * Device::threads()) {
      const std::uint64_t term[] = {bits[i]};
      sum.template row<Fixed>(0).add_terms(term);
    }
  }
};

template <class Sum>
REDUCEX_IMPL_DEVICE void send_totals(const Outbox& outbox, const Sum& sum) {
  for (std::size_t d = Device::thread(); d < Fixed::digits; d += Device::threads()) {
    const std::int64_t total = sum.total(static_cast<unsigned>(d));
    outbox.store(2 * d, static_cast<std::uint32_t>(total));
    outbox.store(2 * d + 1, static_cast<std::uint32_t>(total >> 32));
  }
}

/// Checks that `Body::run(outbox, terms, memory, ticket)` sends the digits of the exact sum.
template <class Body>
void check_sum(std::uint64_t blocks, unsigned replicas) {
  for (const auto& [name, values, expected] : Testing::hard_inputs<double>()) {
    if (values.empty() || values.size() > 2000) continue;
    Launcher launcher = make_launcher();
    const Terms terms{
        static_cast<std::uint64_t*>(launcher.upload(values.data(), values.size() * 8)),
        values.size()};
    constexpr unsigned stride = Fixed::digits + 1;
    auto* const zeros = launcher.buffer<std::uint64_t>(
        Workspace::zeroed, std::size_t{8} * ((replicas + 1) * stride + 1));
    const GridWords memory{zeros + 1 + stride, zeros + 1, replicas, stride};
    const auto words =
        words_from<Body>(launcher, std::size_t{2} * Fixed::digits, blocks, 5, terms, memory, zeros);
    std::int64_t totals[Fixed::digits];
    std::memcpy(totals, words.data(), sizeof totals);
    FixedPoint<Fixed> sum;
    sum.add_digits(totals);
    EXPECT_TRUE(Testing::same_bits(sum.round(), expected)) << name;
  }
}

struct AcrossBlock {
  REDUCEX_IMPL_DEVICE static void run(const Outbox& outbox, const Terms& terms,
                                      const GridWords& /*memory*/, std::uint64_t* /*ticket*/) {
    const BlockSum<Device, 0> sum(2);
    sum.clear(Fixed::digits);
    terms.add_to(sum);
    Device::barrier();
    send_totals(outbox, sum);
  }
};

TEST(Collectives, ABlockSumsExactly) { check_sum<AcrossBlock>(1, 1); }

/// With a fence, threads add their terms to the grid's sum. Without, blocks add counted totals.
template <Fence fence>
struct AcrossGrid {
  REDUCEX_IMPL_DEVICE static void run(const Outbox& outbox, const Terms& terms,
                                      const GridWords& memory, std::uint64_t* ticket) {
    const GridSum<Device> sum(memory, fence == Fence::block, Device::block());
    if constexpr (fence == Fence::device) {
      terms.add_to(sum);
    } else {
      const BlockSum<Device, 4> own;
      own.clear(Fixed::digits);
      terms.add_to(own);
      Device::barrier();
      for (unsigned d = Device::thread(); d < Fixed::digits; d += Device::threads())
        sum.add_total(d, own.total(d));
    }
    auto* const flag =
        reinterpret_cast<unsigned*>(Device::shared() + std::size_t{Fixed::digits} * 8 * max_banks);
    if (!arrives_last<Device>(reinterpret_cast<unsigned*>(ticket), Device::blocks(), *flag,
                              fence == Fence::device ? Order::for_last_block : Order::nothing))
      return;
    sum.fold(Fixed::digits);
    send_totals(outbox, sum);
  }
};

TEST(Collectives, AGridSumsExactlyWithAFenceAndWithout) {
  for (const unsigned replicas : {1U, 3U}) {
    check_sum<AcrossGrid<Fence::device>>(4, replicas);
    check_sum<AcrossGrid<Fence::block>>(4, replicas);
  }
}

}  // namespace
