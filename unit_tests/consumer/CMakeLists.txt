cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES CXX)

set(CMAKE_CXX_EXTENSIONS OFF) # Or Kokkos warns.

if(REDUCEX_SOURCE)
  add_subdirectory(${REDUCEX_SOURCE} reducex)
elseif(REDUCEX_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(ReduceX GIT_REPOSITORY ${REDUCEX_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(ReduceX)
else()
  find_package(ReduceX 0.1 REQUIRED COMPONENTS ${COMPONENTS})
endif()

add_executable(first_sum FirstSum.cpp)
target_link_libraries(first_sum PRIVATE ReduceX::ReduceX)

# Both files include every header, so a definition that is not inline would not link.
add_executable(consumer Consumer.cpp Solver.cpp)
target_link_libraries(consumer PRIVATE ReduceX::ReduceX)
foreach(component IN LISTS COMPONENTS)
  target_link_libraries(consumer PRIVATE ReduceX::${component})
  target_compile_definitions(consumer PRIVATE WITH_${component})
endforeach()

foreach(check IN LISTS CHECKS)
  add_subdirectory(${check})
endforeach()
