// The argument is how many of the three languages are expected to fuse a * b + c.

#include <cstdio>
#include <string>

extern "C" double c_term(double a, double b, double c);
extern "C" double fortran_term(double a, double b, double c);

int main(int argc, char** argv) {
  // Their product is 1 - 2^-80, which rounds to 1.
  const volatile double a = 1 + 0x1p-40, b = 1 - 0x1p-40;
  const double terms[] = {a * b - 1, c_term(a, b, -1), fortran_term(a, b, -1)};
  int fused = 0;
  for (const double term : terms) fused += term != 0 ? 1 : 0;
  std::printf("C++ gives %g, C %g and Fortran %g.\n", terms[0], terms[1], terms[2]);
  return argc == 2 && std::to_string(fused) == argv[1] ? 0 : 1;
}
