bearings_test(decode_test SOURCES decode_test.cc LIBRARIES bearings_decode PkgConfig::turbojpeg PkgConfig::spng)
