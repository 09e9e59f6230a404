cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES CXX)

if(REDUCEX_SOURCE)
  add_subdirectory(${REDUCEX_SOURCE} reducex)
else()
  find_package(ReduceX REQUIRED)
endif()

add_executable(consumer Consumer.cpp)
target_link_libraries(consumer PRIVATE ReduceX::ReduceX)
