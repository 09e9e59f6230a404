target_sources(test_support PRIVATE Definition.cpp)
if(NOT TARGET reducex_trace)
  return()
endif()

add_executable(trace_subject Quiet.cpp Subject.cpp)
target_include_directories(trace_subject PRIVATE ../../src)
target_compile_features(trace_subject PRIVATE cxx_std_17)
target_link_libraries(trace_subject PRIVATE Kokkos::kokkos)
# Where the HIP runtime is emulated, it is part of the program, and the tool must find it there.
set_target_properties(trace_subject PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
reducex_warnings(trace_subject)

function(reducex_trace_test name)
  add_test(NAME trace_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh $<TARGET_FILE:reducex_trace>
                                      $<TARGET_FILE:reducex-compare> ${ARGN})
endfunction()

reducex_trace_test(logs)
if(Kokkos_ENABLE_SYCL) # The tool cannot read its memory.
  return()
endif()
reducex_trace_test(scenes $<TARGET_FILE:trace_subject>)

reducex_program(trace_algorithms SOURCES Algorithms.cpp)
set_target_properties(trace_algorithms PROPERTIES ENABLE_EXPORTS ON)
reducex_trace_test(algorithms $<TARGET_FILE:trace_algorithms>)

if(ReduceX_ENABLE_EXAMPLES)
  set(races 0)
  if(Kokkos_ENABLE_OPENMP OR Kokkos_ENABLE_THREADS OR Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP)
    set(races 1)
  endif()
  reducex_trace_test(examples $<TARGET_FILE:md> $<TARGET_FILE:deposit> ${races}
                     $<TARGET_FILE:tutorial_plain> $<TARGET_FILE:tutorial_exact>)
  set_tests_properties(trace_examples PROPERTIES ENVIRONMENT "${reducex_mpi_environment}" PROCESSORS 2)
endif()
