reducex_program(md SOURCES Main.cpp)

# Every machine, back end, thread count and number of ranks must give this same hash.
set(result "ReduceX +bb48b51789d9db83")
set(arguments --steps 12)
if(ReduceX_Mpi_FOUND)
  target_link_libraries(md PRIVATE ReduceX::Mpi)
  target_compile_definitions(md PRIVATE MD_HAS_MPI)
  foreach(ranks 1 2 3 5)
    reducex_mpi_test(example_md_${ranks} ${ranks} md ${arguments})
    set_tests_properties(example_md_${ranks} PROPERTIES PASS_REGULAR_EXPRESSION ${result})
  endforeach()
endif()
foreach(threads 1 3)
  add_test(NAME example_md_threads_${threads} COMMAND md ${arguments} --only reducex)
  set_tests_properties(example_md_threads_${threads} PROPERTIES PASS_REGULAR_EXPRESSION ${result}
                       ENVIRONMENT "${reducex_mpi_environment};OMP_NUM_THREADS=${threads}")
endforeach()
