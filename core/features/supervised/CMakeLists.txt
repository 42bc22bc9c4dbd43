find_library(LBFGS_LIBRARY lbfgs REQUIRED)

target_sources(bearings_core PRIVATE
  binned_risk.cc correlation_scale.cc fit.cc method.cc risk.cc row_spectra.cc search.cc train.cc)
target_link_libraries(bearings_core PRIVATE ${LBFGS_LIBRARY})
