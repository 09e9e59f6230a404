# Each example checks its own results, so each is a test too.
function(reducex_example name source)
  reducex_program(${name} SOURCES ${source})
  add_test(NAME example_${name} COMMAND ${name})
endfunction()

reducex_example(mass Mass.cpp)
reducex_example(time_step TimeStep.cpp)
reducex_example(energy Energy.cpp)
reducex_example(deposit Deposit.cpp)
reducex_example(sample Sample.cpp)
add_subdirectory(cg)
add_subdirectory(md)
add_subdirectory(tutorial)
