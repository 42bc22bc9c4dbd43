find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

bearings_test(assessment_test SOURCES assessment_test.cc occupancy_test.cc regions_test.cc
  LIBRARIES bearings_backend bearings_pages bearings_test_site)

# Real processes, and their pages in headless Chromium.
bearings_test(pages_test SOURCES browser.cc fleet_page_test.cc reports_test.cc
  LIBRARIES bearings_test_processes OpenSSL::SSL PkgConfig::httplib)
add_dependencies(pages_test bearings-sim)
