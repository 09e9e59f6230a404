# The lane has ReduceX's build include this. When that has defined `unit_tests`, this adds the tests
# that need the emulator.
function(hip_on_cpu_adapt_tests)
  get_target_property(sources unit_tests SOURCES)
  list(APPEND sources hip_on_cpu/tests/TestKokkos.cpp hip_on_cpu/tests/TestMemory.cpp)
  set_target_properties(unit_tests PROPERTIES SOURCES "${sources}")

  # Other lanes have the host spaces.
  target_compile_definitions(unit_tests PRIVATE TESTING_ONLY_DEFAULT_SPACE)

  # Both passes over each file would spend half their time on these.
  target_precompile_headers(reducex PRIVATE <Kokkos_Core.hpp>)
  target_precompile_headers(unit_tests PRIVATE <gtest/gtest.h> <Kokkos_Core.hpp>)
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/unit_tests/)
  foreach(source IN LISTS sources)
    get_source_file_property(options ${source} TARGET_DIRECTORY unit_tests COMPILE_OPTIONS)
    if(options)
      set_source_files_properties(${source} TARGET_DIRECTORY unit_tests
                                  PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endfunction()

cmake_language(DEFER CALL hip_on_cpu_adapt_tests)
