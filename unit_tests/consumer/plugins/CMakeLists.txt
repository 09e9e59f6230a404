# GCC's unique symbols would keep the first plugin loaded, whatever ReduceX does, and hence two.
foreach(plugin first_plugin second_plugin)
  add_library(${plugin} MODULE $<TARGET_OBJECTS:plugin>)
  target_link_libraries(${plugin} PRIVATE ReduceX::Mpi)
endforeach()
add_library(plugin OBJECT Plugin.cpp)
target_link_libraries(plugin PRIVATE ReduceX::Mpi)
set_target_properties(plugin PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_compile_options(plugin PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)

# The host does not link ReduceX. What a subproject has found is not visible here.
if(NOT TARGET Kokkos::kokkos)
  reducex_find_kokkos()
  find_package(MPI REQUIRED COMPONENTS CXX)
endif()
add_executable(plugin_host Host.cpp)
target_link_libraries(plugin_host PRIVATE Kokkos::kokkos MPI::MPI_CXX ${CMAKE_DL_LIBS})
add_custom_target(check_plugins
                  COMMAND plugin_host $<TARGET_FILE:first_plugin> $<TARGET_FILE:second_plugin>)
