reducex_require(CLI11 libcli11-dev)

add_library(perf_support STATIC support/Timing.cpp support/Vendor.cpp)
target_include_directories(perf_support PUBLIC .)
target_link_libraries(perf_support PUBLIC ReduceX::ReduceX)
reducex_warnings(perf_support)

set(ReduceX_CCCL_INCLUDE_DIR "" CACHE PATH "CCCL 3.1 or later, to time CUB's gpu_to_gpu sum too")
if(ReduceX_CCCL_INCLUDE_DIR)
  target_include_directories(perf_support PRIVATE ${ReduceX_CCCL_INCLUDE_DIR})
endif()

add_subdirectory(benchmarks)
add_subdirectory(sweep)

reducex_program(soak SOURCES soak/Main.cpp LIBRARIES CLI11::CLI11 Threads::Threads)
add_test(NAME soak COMMAND soak --count 30000)

if(TARGET reducex_trace)
  reducex_program(trace_cost SOURCES trace/Cost.cpp LIBRARIES perf_support CLI11::CLI11)
  target_compile_definitions(trace_cost PRIVATE PERF_TRACE_TOOL="$<TARGET_FILE:reducex_trace>")
  add_dependencies(trace_cost reducex_trace)
  add_test(NAME trace_cost COMMAND trace_cost 16) # This checks its results, and no time.
endif()
