# The simulated site and robot. No OpenCV, Eigen or FFTW.
add_library(bearings_sim STATIC
  artwork.cc crowd.cc layouts.cc plans.cc rays.cc recording.cc renderer.cc robot.cc scene.cc sheet.cc site.cc
  texture.cc tour.cc)
target_link_libraries(bearings_sim PUBLIC bearings_decode PRIVATE Threads::Threads)
target_compile_options(bearings_sim PRIVATE -fno-math-errno)

add_executable(bearings-sim main.cc outing.cc setup.cc)
target_link_libraries(bearings-sim PRIVATE bearings_sim bearings_client bearings_terminal)
set_source_files_properties(main.cc PROPERTIES COMPILE_OPTIONS -O1)  # CLI11 is slow to optimise.
