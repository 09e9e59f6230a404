function fortran_term(x, y, z) result(term) bind(c)
  use, intrinsic :: iso_c_binding, only: c_double
  implicit none
  real(c_double), value :: x, y, z
  real(c_double) :: term
  term = x * y + z
end function fortran_term
