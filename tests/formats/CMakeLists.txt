bearings_test(formats_test
  SOURCES accuracy_test.cc camera_test.cc files_test.cc image_list_test.cc manifest_test.cc
  LIBRARIES bearings_formats)
