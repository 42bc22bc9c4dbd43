# Runs models on frames with true poses, with no server and no gRPC.
find_package(nlohmann_json REQUIRED)

add_library(bearings_evaluation STATIC comparison.cc comparison_text.cc run.cc)
target_link_libraries(bearings_evaluation PUBLIC bearings_core PRIVATE nlohmann_json::nlohmann_json)
