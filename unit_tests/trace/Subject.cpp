// A Kokkos program for the trace tool to watch: subject SCENE RUN. It does not link ReduceX. Runs 1
// and 2 of a scene differ as two real runs might, but in the same way each time.

#include <Kokkos_Core.hpp>
#include <map>
#include <vector>

#include "Subject.hpp"

namespace Subject {

namespace {

/// One bit of the last byte differs after the third call of "force", and then spreads.
void values(int run) {
  const Kokkos::View<unsigned char*> force("force", 70000), velocity("velocity", 70000);
  Kokkos::Profiling::pushRegion("time step");
  for (int step = 1; step <= 4; ++step) {
    Kokkos::Profiling::pushRegion("pair");
    Kokkos::parallel_for(
        "force", 70000, KOKKOS_LAMBDA(int i) {
          force(i) = static_cast<unsigned char>(2 * step + (step == 3 && i == 69999 ? run - 1 : 0));
        });
    Kokkos::Profiling::popRegion();
    Kokkos::parallel_for("kick", 70000, KOKKOS_LAMBDA(int i) { velocity(i) += force(i); });
  }
  Kokkos::Profiling::popRegion();
}

void order(int run) {
  const Kokkos::View<int*> cells("cells", 999);
  const Kokkos::View<double*> masses("masses", 999);
  Kokkos::parallel_for(
      "bin", 999, KOKKOS_LAMBDA(int i) {
        cells((i + run) % 999) = i;
        masses((i + run) % 999) = 0.1 * i;
      });
}

/// The particles' order differs, then a list of their places, and then their values.
void particles(int run) {
  const Kokkos::View<double*> x("x", 999), v("v", 999);
  const Kokkos::View<int*> heaviest("heaviest", 1);
  Kokkos::parallel_for("pack", 999, KOKKOS_LAMBDA(int i) { x((i + run) % 999) = 0.1 * i; });
  Kokkos::parallel_for("drift", 999, KOKKOS_LAMBDA(int i) { x(i) *= 3, v(i) = x(i); });
  Kokkos::parallel_for("search", 1, KOKKOS_LAMBDA(int) { heaviest(0) = run; });
  Kokkos::parallel_for("force", 999, KOKKOS_LAMBDA(int i) { v(i) += x(0); });
}

/// `Separate`, it has the mirrors, copies and padding of a GPU.
template <class Layout, bool Separate>
void on_a_device(double error) {
  const Kokkos::View<double**, Layout> field("field", 7, 5);
  const Kokkos::View<double*> padded("padded", Separate ? 8 : 7), other("other", 7);
  const auto mirror = Separate ? Kokkos::create_mirror(field) : Kokkos::create_mirror_view(field);
  for (int i = 0; i < 35; ++i) mirror(i / 5, i % 5) = i;
  Kokkos::parallel_for("idle", 7, KOKKOS_LAMBDA(int i) { other(i) = i; });
  Kokkos::deep_copy(field, mirror);
  if (Separate) Kokkos::deep_copy(Kokkos::View<double**, Layout>("field", 7, 5), field);
  Kokkos::parallel_for(padded.size(), KOKKOS_LAMBDA(int i) { padded(i) = 1; });
  Kokkos::parallel_for("scale", 7, KOKKOS_LAMBDA(int i) { field(i, 1) *= 3; });
  Kokkos::parallel_for("clear", 7, KOKKOS_LAMBDA(int i) { other(i) *= error > 2 ? 0 : 1; });
  Kokkos::parallel_for("root", 7, KOKKOS_LAMBDA(int i) { field(i, 2) += error == 2 ? 2 : 1; });
  Kokkos::deep_copy(mirror, field);
}

void devices(int run) {
  run == 1 ? on_a_device<Kokkos::LayoutRight, false>(1)
           : on_a_device<Kokkos::LayoutLeft, true>(run - 1);
}

/// In time that grew with the square of their number, these would take hours.
void patches(int run) {
  std::vector<Kokkos::View<double*, Kokkos::HostSpace>> all;
  for (int i = 0; i < 30000; ++i)
    Kokkos::deep_copy(Kokkos::subview(all.emplace_back("patch", 8), 0), i);
  const Kokkos::View<Pointer*, Kokkos::HostSpace> link("link", 1);
  link(0).to = all[5].data() + run / 3;
}

void unlabelled(int run) {
  const Kokkos::View<int*> x(std::string(), 10);
  Kokkos::parallel_for("idle", 1, KOKKOS_LAMBDA(int){});
  Kokkos::parallel_for("start", 10, KOKKOS_LAMBDA(int i) { x(i) = i; });
  Kokkos::parallel_for(10, KOKKOS_LAMBDA(int i) { x(i) += run; });
}

void pointers(int run) {
  const Kokkos::View<double*> nodes("nodes", 10);
  const Kokkos::View<Pointer*> links("links", 1);
  Kokkos::parallel_for("link", 1, KOKKOS_LAMBDA(int) { links(0).to = &nodes(run); });
}

void reduction(int run) {
  const Kokkos::View<double, Kokkos::HostSpace> energy("energy");
  Kokkos::parallel_reduce("sum", 9, KOKKOS_LAMBDA(int, double& sum) { sum += run; }, energy);
}

void scan(int run) {
  const Kokkos::View<double*> cdf("cdf", 9);
  Kokkos::parallel_scan(
      "prefix", 9, KOKKOS_LAMBDA(int i, double& sum, bool is_final) {
        if (is_final) cdf(i) = sum;
        sum += run;
      });
}

struct Normalise {
  Kokkos::View<double*> x;
  double norm;
  KOKKOS_FUNCTION void operator()(int i) const { x(i) = 1 / norm; }
};

/// A scalar that differs reaches a View through a later kernel, which has no label.
void scalar(int run) {
  const Kokkos::View<double*> x("x", 9);
  double norm = 0;
  Kokkos::parallel_reduce("norm", 9, KOKKOS_LAMBDA(int, double& sum) { sum += run; }, norm);
  int count = 0;
  Kokkos::parallel_reduce("count", 9, KOKKOS_LAMBDA(int, int& sum) { ++sum; }, count);
  Kokkos::parallel_for(9, Normalise{x, norm});
}

void copy(int run) {
  const Kokkos::View<int*> input("input", 9);
  const auto mirror = Kokkos::create_mirror(input);
  mirror(8) = run;
  Kokkos::deep_copy(input, mirror);
}

void host(int run) { Kokkos::View<int*, Kokkos::HostSpace>("output", 9)(8) = run; }

void size(int run) { const Kokkos::View<double*> list("list", static_cast<std::size_t>(run)); }

void kernels(int run) {
  for (int i = 0; i < run; ++i) Kokkos::parallel_for("iterate", 1, KOKKOS_LAMBDA(int){});
  Kokkos::parallel_for("output", 1, KOKKOS_LAMBDA(int){});
}

/// A kernel of Kokkos's changes a View in one run alone, and so is in one log alone.
void library(int run) {
  const Kokkos::View<int*> keys("keys", 9), sums("sums", 9);
  Kokkos::parallel_for("Kokkos::Sort::Copy", 9, KOKKOS_LAMBDA(int i) { keys(i) = run - 1; });
  Kokkos::parallel_for("use", 9, KOKKOS_LAMBDA(int i) { sums(i) = keys(i); });
}

void crash(int run) {
  const Kokkos::View<int*> x("x", 9);
  for (int step = 0; step < 5; ++step) {
    if (run == 2 && step == 3) std::_Exit(0);
    Kokkos::parallel_for("step", 9, KOKKOS_LAMBDA(int i) { ++x(i); });
  }
}

void labels(int run) {
  const Kokkos::View<int*> odd("a \"b\",\n\x1b[2J\xc2\x9b\xff%s", 1);
  const Kokkos::View<int*> long_one(std::string(300, 'v'), 1);
  Kokkos::parallel_for("force {\xc3\xa9}\r\n\\", 1, KOKKOS_LAMBDA(int) { odd(0) = run; });
}

void foreign(int /*run*/) {
  const int unreadable = 0;
  const auto space = Kokkos::Profiling::make_space_handle("SYCLDeviceUSM");
  Kokkos::Profiling::allocateData(space, "remote", &unreadable, 1 << 30);
  Kokkos::parallel_for("step", 1, KOKKOS_LAMBDA(int){});
}

}  // namespace

}  // namespace Subject

int main(int argc, char** argv) {
  using namespace Subject;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const std::map<std::string, void (*)(int)> scenes{
      {"values", values},       {"order", order},
      {"pointers", pointers},   {"reduction", reduction},
      {"scan", scan},           {"scalar", scalar},
      {"copy", copy},           {"host", host},
      {"size", size},           {"kernels", kernels},
      {"library", library},     {"crash", crash},
      {"labels", labels},       {"sizes", sizes},
      {"foreign", foreign},     {"quiet", quiet},
      {"particles", particles}, {"devices", devices},
      {"patches", patches},     {"unlabelled", unlabelled}};
  if (argc != 3) return 1;
  // What comes after an exception must still be seen.
  const int run = std::stoi(argv[2]);
  if (std::string(argv[1]) == "values") fail_in_kokkos();
  scenes.at(argv[1])(run);
}
