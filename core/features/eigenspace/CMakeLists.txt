target_sources(bearings_core PRIVATE
  apex.cc byte_products.cc kernel.cc method.cc spread.cc train.cc turning.cc)
