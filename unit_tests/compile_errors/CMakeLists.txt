# One test for each marked line of Misuse.cpp: the file with only that one must fail with its words.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Misuse.cpp)
file(READ Misuse.cpp source)
string(REPLACE ";" "@semicolon@" source "${source}")
set(semicolon ";")
set(marked_line "[^\n]*// error: [^\n]*")
string(REGEX MATCHALL "${marked_line}" lines "${source}")
set(number 0)
foreach(line IN LISTS lines)
  math(EXPR number "${number} + 1")
  string(REGEX MATCH "(.*)// error: (.*)" unused "${line}")
  set(words "${CMAKE_MATCH_2}")
  string(REPLACE "${line}" "${CMAKE_MATCH_1}" text "${source}")
  string(REGEX REPLACE "${marked_line}" "" text "${text}")
  file(CONFIGURE OUTPUT Misuse${number}.cpp CONTENT "${text}" @ONLY)

  add_library(misuse_${number} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/Misuse${number}.cpp)
  target_link_libraries(misuse_${number} PRIVATE ReduceX::ReduceX)
  set_target_properties(misuse_${number} PROPERTIES EXPORT_COMPILE_COMMANDS OFF OPTIMIZE_DEPENDENCIES ON)
  add_test(NAME compile_errors_${number}
           COMMAND ${CMAKE_COMMAND} --build ${CMAKE_BINARY_DIR} --target misuse_${number})
  set_tests_properties(compile_errors_${number} PROPERTIES
                       PASS_REGULAR_EXPRESSION "error[^\n]*${words}" RESOURCE_LOCK build_folder)
endforeach()
