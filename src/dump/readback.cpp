#include "dump/readback.hpp"

#include <algorithm>
#include <cstring>

namespace vernier::dump {

Readback::Readback(size_t bytes)
    : bytes_(bytes), coming_(std::async(std::launch::async, [bytes] { return std::vector<std::byte>(bytes); })) {}

// One thread takes a whole frame's time to copy a 4K frame.
void Readback::copy_from(const void* source, size_t used_bytes) {
    if (coming_.valid()) {
        memory_ = coming_.get();
    }
    constexpr size_t kBytesPerThread = size_t{16} << 20U;
    const auto copy_part = [&](size_t first) {
        std::memcpy(&memory_[first], static_cast<const std::byte*>(source) + first,
                    std::min(kBytesPerThread, used_bytes - first));
    };
    std::vector<std::future<void>> others;  // Their destructors wait.
    for (size_t first = kBytesPerThread; first < used_bytes; first += kBytesPerThread) {
        others.push_back(std::async(std::launch::async, copy_part, first));
    }
    copy_part(0);
}

}  // namespace vernier::dump
