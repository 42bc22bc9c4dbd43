#pragma once

#include <cstdint>
#include <span>

namespace bearings {

/// The exact inner product of `query` with each row of `rows`, which are as long as it is: at most 32,768.
void ByteProducts(std::span<const uint8_t> query, std::span<const uint8_t> rows, std::span<int32_t> products);

}  // namespace bearings
