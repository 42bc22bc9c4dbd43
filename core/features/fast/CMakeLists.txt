target_sources(bearings_core PRIVATE
  fast.cc view_images.cc
  retrieval/code_lists.cc retrieval/code_lists_training.cc
  retrieval/index.cc retrieval/index_training.cc retrieval/products.cc retrieval/windows.cc
  geometry/agreement.cc geometry/align.cc geometry/calibration.cc geometry/cloud.cc geometry/confidence.cc
  geometry/degrade.cc geometry/dropped_twins.cc
  geometry/geometric_evidence.cc geometry/geometric_method.cc geometry/geometry_training.cc
  geometry/kernels.cc geometry/look_alikes.cc geometry/matcher.cc geometry/misplaced.cc geometry/neighbours.cc
  geometry/points.cc geometry/reconstruction.cc geometry/scan.cc geometry/scene.cc geometry/self_test.cc
  geometry/sweep.cc
  appearance/album.cc appearance/appearance_method.cc appearance/appearance_training.cc
  appearance/patch_kernels.cc appearance/patches.cc appearance/ranking.cc appearance/sketch.cc
  appearance/sketch_training.cc)
