find_path(ReduceX_CHOLMOD_INCLUDE_DIR cholmod.h PATH_SUFFIXES suitesparse)
find_library(ReduceX_CHOLMOD_LIBRARY cholmod)

set(advice)
foreach(component Mpi Sparse)
  if(NOT ReduceX_${component}_FOUND)
    string(APPEND advice "It needs ReduceX::${component}. ${ReduceX_${component}_ADVICE} ")
  endif()
endforeach()
if(NOT ReduceX_CHOLMOD_INCLUDE_DIR OR NOT ReduceX_CHOLMOD_LIBRARY)
  string(APPEND advice "It reads files with CHOLMOD. Install that (Debian and Ubuntu: "
                       "libsuitesparse-dev), or add its prefix to CMAKE_PREFIX_PATH.")
endif()
if(advice)
  reducex_missing_program(cg "${advice}")
  return()
endif()

reducex_program(cg SOURCES Main.cpp Matrix.cpp
                LIBRARIES ReduceX::Mpi ReduceX::Sparse ${ReduceX_CHOLMOD_LIBRARY})
target_include_directories(cg SYSTEM PRIVATE ${ReduceX_CHOLMOD_INCLUDE_DIR})

# Every machine, back end and number of ranks must give these same iterations and fingerprints. Those
# of 1138_bus were confirmed by the same iteration in rational arithmetic.
set(public_matrix ${reducex_test_data}/matrices/1138_bus.mtx)
foreach(ranks RANGE 1 4)
  reducex_mpi_test(example_cg_${ranks} ${ranks} cg)
  set_tests_properties(example_cg_${ranks} PROPERTIES PASS_REGULAR_EXPRESSION 
                       "ReduceX +118 .* 3f4bc0d65062e7c1")
  reducex_mpi_test(example_cg_1138_bus_${ranks} ${ranks} cg ${public_matrix})
  set_tests_properties(example_cg_1138_bus_${ranks} PROPERTIES
                       PASS_REGULAR_EXPRESSION "ReduceX +2549 .* d52308362b2e20e9"
                       SKIP_REGULAR_EXPRESSION "cannot be opened")
endforeach()
add_test(NAME example_cg_files COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test.sh $<TARGET_FILE:cg>)
set_tests_properties(example_cg_files PROPERTIES ENVIRONMENT "${reducex_mpi_environment}" LABELS mpi)
