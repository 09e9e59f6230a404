cmake_minimum_required(VERSION 3.21)

# Checks that each C++ block of the docs stands in a file that CI compiles and runs, white space apart.
# A diff block is two pieces of C++, a before and an after.

# Brackets and semicolons would upset CMake's lists.
function(read_plain path variable)
  file(READ ${path} text)
  string(REGEX REPLACE "[][;]" "" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

get_filename_component(root ${CMAKE_CURRENT_LIST_DIR}/../.. ABSOLUTE)
set(sources docs/Before.cpp docs/Cookbook.cpp docs/Particles.cpp docs/Scans.cpp docs/Solvers.cpp mpi/TestMpi.cpp
            consumer/FirstSum.cpp consumer/Solver.cpp trace/TestFingerprint.cpp
            ../example/tutorial/Plain.cpp ../example/tutorial/Exact.cpp ../example/tutorial/Mpi.cpp)
foreach(source IN LISTS sources)
  read_plain(${root}/unit_tests/${source} text)
  string(REGEX REPLACE "[ \n]" "" text "${text}")
  string(APPEND compiled "${text}")
endforeach()

function(require_compiled page code)
  string(REGEX REPLACE "[ \n]" "" code "${code}")
  string(FIND "${compiled}" "${code}" place)
  if(place EQUAL -1)
    message(FATAL_ERROR "This code of ${page} is in none of ${sources}: ${code}")
  endif()
endfunction()

file(GLOB pages ${root}/README.md ${root}/docs/*.md)
foreach(page IN LISTS pages)
  read_plain(${page} text)
  string(REGEX MATCHALL "```(cpp|diff)[^`]*" blocks "${text}")
  foreach(block IN LISTS blocks)
    string(REGEX REPLACE "^```[a-z]+" "" code "${block}")
    if(block MATCHES "^```cpp")
      require_compiled(${page} "${code}")
    else()
      foreach(other_side + -)
        string(REGEX REPLACE "\n[${other_side}][^\n]*" "" side "${code}")
        string(REGEX REPLACE "\n[-+]" "\n" side "${side}")
        require_compiled(${page} "${side}")
      endforeach()
    endif()
    set(found_any TRUE)
  endforeach()
endforeach()
if(NOT found_any)
  message(FATAL_ERROR "The docs have no C++ block.")
endif()
