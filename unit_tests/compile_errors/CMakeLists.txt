# The build only writes down its command for Misuse.cpp, in place of the object file. The tests run
# that command themselves, so they need no build tool and can run at once.
add_library(misuse OBJECT Misuse.cpp)
target_link_libraries(misuse PRIVATE ReduceX::ReduceX)
get_target_property(kokkos_launcher misuse RULE_LAUNCH_COMPILE)
if(NOT kokkos_launcher)
  set(kokkos_launcher "")
endif()
set_target_properties(misuse PROPERTIES EXPORT_COMPILE_COMMANDS OFF CXX_COMPILER_LAUNCHER ""
                      RULE_LAUNCH_COMPILE "\"${CMAKE_CURRENT_SOURCE_DIR}/record.sh\" ${kokkos_launcher}")

# Each test takes up to 16 of the marked lines, since most of a compiler's time goes to the headers.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Misuse.cpp)
file(READ Misuse.cpp source)
string(REGEX MATCHALL "// error: " marks "${source}")
list(LENGTH marks mark_count)
math(EXPR shares "(${mark_count} + 15) / 16")
foreach(share RANGE 1 ${shares})
  add_test(NAME compile_errors_${share}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh $<TARGET_OBJECTS:misuse>
                   ${CMAKE_CURRENT_SOURCE_DIR}/Misuse.cpp ${share} ${shares})
endforeach()
