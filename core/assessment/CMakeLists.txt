# How well a model will do, judged from the model alone.
add_library(bearings_assessment STATIC areas.cc assessment.cc coverage.cc trials.cc verdict.cc)
target_link_libraries(bearings_assessment PUBLIC bearings_core)
