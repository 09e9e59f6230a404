include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ReduceX)
install(TARGETS reducex reducex_strict_fp EXPORT ReduceXTargets)
install(EXPORT ReduceXTargets NAMESPACE ReduceX:: DESTINATION ${package_folder})
foreach(component IN LISTS ReduceX_COMPONENTS)
  string(TOLOWER reducex_${component} target)
  install(TARGETS ${target} EXPORT ReduceX${component}Targets)
  install(EXPORT ReduceX${component}Targets NAMESPACE ReduceX:: DESTINATION ${package_folder})
endforeach()

# Left out are the headers that only the library's own build can compile.
install(DIRECTORY src/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} FILES_MATCHING PATTERN "*.hpp"
        PATTERN vector EXCLUDE PATTERN JsonReader.hpp EXCLUDE)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

configure_package_config_file(cmake/ReduceXConfig.cmake.in ReduceXConfig.cmake
                              INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(ReduceXConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/ReduceXConfig.cmake
              ${PROJECT_BINARY_DIR}/ReduceXConfigVersion.cmake cmake/ReduceXComponents.cmake
              cmake/ReduceXKokkos.cmake
        DESTINATION ${package_folder})

# For Makefiles. Its paths are relative, so that an installation can be moved.
file(RELATIVE_PATH pc_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
set(pc_strict_fp -ffp-contract=off)
if(uses_nvcc)
  set(pc_strict_fp "--fmad=false -Xcompiler -ffp-contract=off")
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "IntelLLVM")
  set(pc_strict_fp "-fno-fast-math -ffp-contract=off")
endif()
if(NOT ReduceX_ENABLE_VENDOR_BUILTINS)
  set(pc_definitions " -DREDUCEX_NO_VENDOR_BUILTINS")
endif()
configure_file(cmake/reducex.pc.in reducex.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/reducex.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_VENDOR ReduceX)
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "^${PROJECT_SOURCE_DIR}/build" "^${PROJECT_BINARY_DIR}/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
