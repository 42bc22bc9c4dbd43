cmake_minimum_required(VERSION 3.25)
project(robot CXX)

if(BEARINGS_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(bearings GIT_REPOSITORY ${BEARINGS_GIT_URL} GIT_TAG ${BEARINGS_GIT_TAG})
  FetchContent_MakeAvailable(bearings)
else()
  find_package(bearings 0.1 REQUIRED)
endif()

add_executable(robot robot.cc)
target_link_libraries(robot PRIVATE bearings::client)
