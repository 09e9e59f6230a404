find_file(ReduceX_CHART_JS NAMES chart.umd.min.js chart.umd.js chart.min.js
          PATHS /usr/share/javascript/chart.js DOC "Chart.js 3.9 or later, as one file")
if(NOT ReduceX_CHART_JS)
  message(FATAL_ERROR "The sweep's report needs Chart.js. Install it (Debian and Ubuntu: "
                      "libjs-chart.js), or set ReduceX_CHART_JS to its chart.umd.js.")
endif()

# The report's files become strings in the program, so that it can be copied to another machine.
set(embedded "#include <string_view>\nnamespace Sweep {\n")
foreach(pair IN ITEMS "report_html;report.html" "report_js;report.js" "chart_js;${ReduceX_CHART_JS}")
  list(POP_FRONT pair name path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
  string(APPEND embedded "constexpr char ${name}_bytes[] = \"${bytes}\";\n"
         "extern const std::string_view ${name}{${name}_bytes, sizeof ${name}_bytes - 1};\n")
endforeach()
file(CONFIGURE OUTPUT Embedded.cpp CONTENT "${embedded}}\n" @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/Embedded.cpp PROPERTIES COMPILE_OPTIONS -w)

add_library(sweep_plain OBJECT Main.cpp Measure.cpp Progress.cpp Report.cpp Results.cpp Settings.cpp
                               ${CMAKE_CURRENT_BINARY_DIR}/Embedded.cpp)
reducex_object_library(sweep_plain)
target_include_directories(sweep_plain PRIVATE ..)
target_link_libraries(sweep_plain PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_options(sweep_plain PRIVATE -O1)  # Nothing here is timed.

reducex_program(sweep SOURCES Device.cpp $<TARGET_OBJECTS:sweep_plain> LIBRARIES perf_support)
add_test(NAME sweep COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test.sh $<TARGET_FILE:sweep>)
