# Public cases and matrices, which are not part of the project. Tests report a skip without them.
set(reducex_test_data ${PROJECT_SOURCE_DIR}/../shared)
if(DEFINED ENV{REDUCEX_TEST_DATA})
  set(reducex_test_data $ENV{REDUCEX_TEST_DATA})
endif()

# These let Open MPI start more ranks than cores, on this machine alone, also in a container.
set(reducex_mpi_environment OMP_NUM_THREADS=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1
    "OMPI_MCA_btl=self,vader" OMPI_MCA_btl_vader_single_copy_mechanism=none
    OMPI_MCA_oob_tcp_if_include=lo
    ASAN_OPTIONS=detect_leaks=0) # Open MPI leaks.

# reducex_mpi_test(NAME RANKS TARGET argument...)
function(reducex_mpi_test name ranks target)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                                ${MPIEXEC_PREFLAGS} $<TARGET_FILE:${target}> ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${reducex_mpi_environment}"
                                          PROCESSORS ${ranks} TIMEOUT 300 LABELS mpi)
endfunction()

# The install lane builds these as a user's project. This target only gives clang-tidy their flags.
if(ReduceX_ENABLE_TESTS AND ReduceX_Mpi_FOUND AND CMAKE_EXPORT_COMPILE_COMMANDS)
  add_library(consumer_plugins OBJECT EXCLUDE_FROM_ALL unit_tests/consumer/plugins/Host.cpp
                                                       unit_tests/consumer/plugins/Plugin.cpp)
  target_link_libraries(consumer_plugins PRIVATE ReduceX::Mpi)
endif()
