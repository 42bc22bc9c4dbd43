cmake_minimum_required(VERSION 3.25)
project(bearings VERSION 0.1.0 DESCRIPTION "Localizes robots from one camera" LANGUAGES CXX)

# Inside another project, as with FetchContent, the default is bearings::client and nothing else.
option(BEARINGS_PROGRAMS "Build the server and the commands, as well as the client library" ${PROJECT_IS_TOP_LEVEL})
option(BEARINGS_TESTS "With the programs, build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(BEARINGS_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${BEARINGS_WERROR})

if(PROJECT_IS_TOP_LEVEL)
  find_program(CCACHE ccache)
  if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
  endif()
  find_program(MOLD mold)
  if(MOLD AND NOT CMAKE_CROSSCOMPILING)
    add_link_options(-fuse-ld=mold)
  endif()
endif()

# Designated initializers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
add_link_options(LINKER:--as-needed)

include(client/dependencies.cmake)
add_subdirectory(proto)
add_subdirectory(client)

if(BEARINGS_PROGRAMS)
  add_subdirectory(core)
  add_subdirectory(client/terminal)
  add_subdirectory(client/cli)
  add_subdirectory(client/sim)
  add_subdirectory(server)
  if(BEARINGS_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(deploy/packaging)
endif()
