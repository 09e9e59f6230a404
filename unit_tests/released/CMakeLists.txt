# Each numbered folder holds programs that were written against that release, and files that it
# wrote. They must go on working as they are, so no file there is ever edited. The .sha256 file
# beside the folder holds their checksums.
add_test(NAME released_0_1_unchanged
         COMMAND ${CMAKE_COMMAND} -DRELEASE=0.1 -P ${CMAKE_CURRENT_SOURCE_DIR}/Unchanged.cmake)

# Their speed does not matter, and their build time does.
if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  add_compile_options(-O0)
endif()
add_subdirectory(0.1)

if(ReduceX_Mpi_FOUND)
  reducex_mpi_test(released_0_1_mpi 2 released_0_1_mpi)
endif()
if(ReduceX_ENABLE_BENCHMARKS)
  add_test(NAME released_0_1_sweep COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/0.1/sweep.sh $<TARGET_FILE:sweep>)
endif()
