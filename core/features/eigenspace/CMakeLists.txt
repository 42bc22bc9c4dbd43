target_sources(bearings_core PRIVATE
  apex.cc byte_products.cc gate.cc kernel.cc method.cc neighbours.cc spread.cc train.cc turning.cc)
