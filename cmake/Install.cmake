include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ReduceX)
install(TARGETS reducex reducex_strict_fp EXPORT ReduceXTargets)
install(DIRECTORY src/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} FILES_MATCHING PATTERN "*.hpp")
install(EXPORT ReduceXTargets NAMESPACE ReduceX:: DESTINATION ${package_folder})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

configure_package_config_file(cmake/ReduceXConfig.cmake.in ReduceXConfig.cmake
                              INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(ReduceXConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/ReduceXConfig.cmake
              ${PROJECT_BINARY_DIR}/ReduceXConfigVersion.cmake cmake/ReduceXKokkos.cmake
        DESTINATION ${package_folder})
