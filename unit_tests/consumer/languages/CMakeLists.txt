# The same terms with and without StrictFp. The second shows that the compilers would fuse them.
enable_language(C Fortran)
foreach(program unfused fused)
  add_executable(${program} Main.cpp term.c term.f90)
  target_compile_options(${program} PRIVATE -O2 $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mfma>)
endforeach()
target_link_libraries(unfused PRIVATE ReduceX::StrictFp)
add_custom_target(check_languages COMMAND unfused 0 COMMAND fused 3)
