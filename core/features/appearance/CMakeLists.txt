# What the two papers' methods share. They compare whole images, with no geometry.
pkg_check_modules(fftw REQUIRED IMPORTED_TARGET GLOBAL fftw3)
pkg_check_modules(openblas REQUIRED IMPORTED_TARGET GLOBAL openblas)
pkg_check_modules(lapacke REQUIRED IMPORTED_TARGET GLOBAL lapacke)
find_path(SPECTRA_INCLUDE Spectra/SymEigsSolver.h REQUIRED)

target_sources(bearings_core PRIVATE
  fourier.cc gate.cc matrix.cc neighbours.cc patches.cc pca.cc retina.cc scored_views.cc settings.cc)
target_include_directories(bearings_core SYSTEM PRIVATE ${SPECTRA_INCLUDE})
target_link_libraries(bearings_core PRIVATE PkgConfig::fftw PkgConfig::lapacke PkgConfig::openblas)
