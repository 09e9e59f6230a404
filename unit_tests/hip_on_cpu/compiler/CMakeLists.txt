# Builds the compiler `hipcxx`, and `retarget`, which it calls.
cmake_minimum_required(VERSION 3.21)
project(HipOnCpuCompiler C CXX)
set(ReduceX_ENABLE_WERROR ON)
include(../../../cmake/Targets.cmake)
find_package(LLVM REQUIRED CONFIG)

add_executable(retarget Inlining.cpp Main.cpp Places.cpp Shuffles.cpp Symbols.cpp)
target_compile_features(retarget PRIVATE cxx_std_20)
target_include_directories(retarget SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(retarget PRIVATE LLVM)
set_target_properties(retarget PROPERTIES UNITY_BUILD ON) # LLVM's headers are most of the work.
reducex_warnings(retarget)

configure_file(hipcxx.sh hipcxx COPYONLY)
