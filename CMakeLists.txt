cmake_minimum_required(VERSION 3.25)
project(bearings VERSION 0.1.0 LANGUAGES C CXX)

option(BEARINGS_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(BEARINGS_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${BEARINGS_WERROR})

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD AND NOT CMAKE_CROSSCOMPILING)
  add_link_options(-fuse-ld=mold)
endif()

# Designated initializers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
add_link_options(LINKER:--as-needed)

find_package(PkgConfig REQUIRED)
find_package(absl REQUIRED)

add_subdirectory(core)
add_subdirectory(proto)
add_subdirectory(client)
add_subdirectory(client/sim)
add_subdirectory(server)

if(BEARINGS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
