find_file(ReduceX_CHART_JS NAMES chart.umd.min.js chart.umd.js chart.min.js
          PATHS /usr/share/javascript/chart.js DOC "Chart.js 3.9 or later, as one file")
set(chart_js "")
if(ReduceX_CHART_JS AND EXISTS "${ReduceX_CHART_JS}")
  set(chart_js "${ReduceX_CHART_JS}")
elseif(ReduceX_CHART_JS)
  message(WARNING "ReduceX_CHART_JS is ${ReduceX_CHART_JS}, which does not exist. "
                  "The sweep's report will have no plots.")
endif()

# Compiles the report's files into strings, so that the program can be copied to another machine.
# With no `chart_path`, that string is empty.
function(reducex_embed_report target chart_path)
  set(report_html_path report.html)
  set(report_js_path report.js)
  set(chart_js_path "${chart_path}")
  set(text "#include <string_view>\nnamespace Sweep {\n")
  foreach(name report_html report_js chart_js)
    set(bytes "")
    if(${name}_path)
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${${name}_path}")
      file(READ "${${name}_path}" bytes HEX)
      string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
    endif()
    string(APPEND text "constexpr char ${name}_bytes[] = \"${bytes}\";\n"
           "extern const std::string_view ${name}{${name}_bytes, sizeof ${name}_bytes - 1};\n")
  endforeach()
  file(CONFIGURE OUTPUT ${target}.cpp CONTENT "${text}}\n" @ONLY)
  add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  reducex_object_library(${target})
  target_compile_options(${target} PRIVATE -w)
endfunction()

add_library(sweep_plain OBJECT Main.cpp Measure.cpp Progress.cpp Report.cpp Results.cpp Settings.cpp)
reducex_object_library(sweep_plain)
target_include_directories(sweep_plain PRIVATE ..)
target_link_libraries(sweep_plain PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_options(sweep_plain PRIVATE -O1)  # Nothing here is timed.

add_library(sweep_device OBJECT Device.cpp)
target_link_libraries(sweep_device PRIVATE perf_support ReduceX::StrictFp)
reducex_warnings(sweep_device)

function(reducex_sweep name chart_path)
  reducex_embed_report(${name}_report "${chart_path}")
  reducex_program(${name} LIBRARIES perf_support SOURCES
    $<TARGET_OBJECTS:sweep_device> $<TARGET_OBJECTS:sweep_plain> $<TARGET_OBJECTS:${name}_report>)
  add_test(NAME ${name}_plots COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_plots.sh
                                      $<TARGET_FILE:${name}> ${chart_path})
endfunction()

reducex_sweep(sweep "${chart_js}")
add_test(NAME sweep COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test.sh $<TARGET_FILE:sweep>)
if(chart_js AND ReduceX_ENABLE_TESTS)
  reducex_sweep(sweep_without_chart_js "")
endif()
