# What `cmake --install` installs, in the components client and server, and a Debian package of each.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# install_notices(COMPONENT package...): the licences, with the notices of the code that is compiled in.
function(install_notices component)
  set(folder ${CMAKE_INSTALL_DATADIR}/doc/bearings-${component})
  install(FILES ${PROJECT_SOURCE_DIR}/docs/licences.md DESTINATION ${folder} COMPONENT ${component})
  foreach(package ${ARGN})
    install(FILES /usr/share/doc/${package}/copyright
      DESTINATION ${folder}/notices RENAME ${package} COMPONENT ${component} OPTIONAL)
  endforeach()
endfunction()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME client)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/bearings)
set_target_properties(bearings_client PROPERTIES EXPORT_NAME client)
install(TARGETS bearings_client bearings_proto bearings_api
  EXPORT targets FILE_SET HEADERS DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/bearings)
install(EXPORT targets NAMESPACE bearings:: DESTINATION ${config_folder})
write_basic_package_version_file(bearings-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES bearings-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/bearings-config-version.cmake
  ${PROJECT_SOURCE_DIR}/client/dependencies.cmake DESTINATION ${config_folder})
# Beside Google's own protos, where protoc looks.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/proto/bearings TYPE INCLUDE)
install_notices(client libcli11-dev nlohmann-json3-dev)

if(BEARINGS_PROGRAMS)
  install(TARGETS bearings bearings-sim)

  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME server)
  install(TARGETS bearings-server)
  install(FILES ../systemd/bearings.service DESTINATION lib/systemd/system)
  install(FILES ../systemd/sysusers.conf DESTINATION lib/sysusers.d RENAME bearings.conf)
  install(FILES ../monitoring/alerts.yml ../monitoring/dashboard.json DESTINATION ${CMAKE_INSTALL_DATADIR}/bearings)
  install_notices(server grpc-proto libcli11-dev libeigen3-dev libspectra-dev nlohmann-json3-dev)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "Bearings" CACHE STRING "The Maintainer field of the Debian packages")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
get_cmake_property(CPACK_COMPONENTS_ALL COMPONENTS)  # Or a lone client would lose its name and dependencies.
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ${BEARINGS_PROGRAMS})
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_CLIENT_DESCRIPTION "The robot's C++ library with its headers, the protos and the client's commands.")
set(CPACK_DEBIAN_CLIENT_PACKAGE_DEPENDS "libabsl-dev, libgrpc++-dev, libprotobuf-dev, libturbojpeg0-dev, pkgconf")

set(CPACK_DEBIAN_SERVER_DESCRIPTION "The server, which trains models and answers robots over gRPC.")
set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS "systemd-standalone-sysusers | systemd-sysusers")
file(GLOB CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA debian/*)
include(CPack)
