# A user's project, which uses only what the manual of release 0.2 shows. A program here changes only
# by an upgrade step of CHANGELOG.md. The numbered folders hold files that each release wrote, which
# never change.
cmake_minimum_required(VERSION 3.21)
project(Released LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)
find_package(ReduceX REQUIRED COMPONENTS Mpi Sparse)
enable_testing()

foreach(name Sums Solvers Tuning Scatter Scans Mpi Sparse)
  set(library ReduceX::ReduceX)
  if(name MATCHES "^(Mpi|Sparse)$")
    set(library ReduceX::${name})
  endif()
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE ${library} ReduceX::StrictFp)
  add_test(NAME ${name} COMMAND ${name} ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()
