// Memory in which a frame waits for the disk.
//
// The GPU writes to a few buffers of the driver's, which are copied here and used again. Allocating one holds up the
// game's own calls to the driver, for longer than a frame at 4K, whichever thread asks.
#pragma once

#include <cstddef>
#include <future>
#include <vector>

namespace vernier::dump {

// For one frame's planes at a time. Any thread may destroy it, unless it has copies that are not collected.
class Readback {
public:
    // Another thread allocates, and waits for the pages.
    explicit Readback(size_t bytes);
    Readback(const Readback&) = delete;
    Readback& operator=(const Readback&) = delete;
    virtual ~Readback() = default;

    [[nodiscard]] size_t bytes() const { return bytes_; }
    // Whether the GPU is seen to have made the copies, though the host has not said so. For an API with frame numbers.
    [[nodiscard]] virtual bool is_filled() const { return false; }
    // False while the GPU may still be copying; throws if it never will.
    virtual bool collect(bool finishing) = 0;
    // Once after each collection, on any thread. May wait, and throw.
    virtual std::byte* contents() { return memory_.data(); }

protected:
    void copy_from(const void* source, size_t used_bytes);

private:
    size_t bytes_;
    std::future<std::vector<std::byte>> coming_;
    std::vector<std::byte> memory_;
};

}  // namespace vernier::dump
