# The programs of docs/tutorial.md. The reader traces the first, so it brings the tools with it.
reducex_example(tutorial_plain Plain.cpp)
if(TARGET reducex_trace)
  add_dependencies(tutorial_plain reducex_trace reducex-compare)
endif()

# Every machine, back end, order, thread count and number of ranks must give this same result.
set(result "ends at 8[.]9103209228265783[.]\nThe fingerprint is 0407d14e23da90de")

reducex_program(tutorial_exact SOURCES Exact.cpp)
add_test(NAME example_tutorial_threads_1 COMMAND tutorial_exact)
add_test(NAME example_tutorial_threads_3 COMMAND tutorial_exact backwards)
foreach(threads 1 3)
  set_tests_properties(example_tutorial_threads_${threads} PROPERTIES PASS_REGULAR_EXPRESSION "${result}"
                       ENVIRONMENT "OMP_NUM_THREADS=${threads};KOKKOS_NUM_THREADS=${threads}")
endforeach()

if(NOT ReduceX_Mpi_FOUND)
  reducex_missing_program(tutorial_mpi "It needs ReduceX::Mpi. ${ReduceX_Mpi_ADVICE}")
  return()
endif()
reducex_program(tutorial_mpi SOURCES Mpi.cpp LIBRARIES ReduceX::Mpi)
foreach(ranks 1 3)
  reducex_mpi_test(example_tutorial_ranks_${ranks} ${ranks} tutorial_mpi)
  set_tests_properties(example_tutorial_ranks_${ranks} PROPERTIES PASS_REGULAR_EXPRESSION "${result}")
endforeach()
