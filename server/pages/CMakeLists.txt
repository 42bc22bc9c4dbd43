# The HTML reports, and the live page's document. The files in assets/ go into the program as they are.
find_package(yaml-cpp REQUIRED)

file(GLOB assets CONFIGURE_DEPENDS assets/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
foreach(asset ${assets})
  cmake_path(GET asset FILENAME name)
  file(READ ${asset} text)
  string(APPEND ASSETS "{\"${name}\", R\"asset(${text})asset\"},\n")
endforeach()
configure_file(assets.inc.in assets.inc @ONLY)

add_library(bearings_pages STATIC map_report.cc occupancy.cc page.cc page_data.cc run_report.cc)
target_include_directories(bearings_pages PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(bearings_pages
  PUBLIC bearings_assessment bearings_evaluation
  PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto ${YAML_CPP_LIBRARIES})
target_compile_options(bearings_pages PRIVATE -O1)  # JSON compiles slowly, and none of this is hot.
