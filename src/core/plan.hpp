// What a technique decides for one frame: its constants, and how much work each pass does.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>

#include "core/frame.hpp"
#include "core/technique.hpp"

namespace vernier {

// A draw's viewport in pixels, or a dispatch's work groups (with no offset).
struct Work {
    vnr_offset offset{};
    vnr_size size{};
};

class Plan {
public:
    // Runs the technique's planner.
    Plan(const Technique& technique, const Frame& frame);

    template <typename Constants>
    void set_constants(const Constants& constants) {
        static_assert(std::is_trivially_copyable_v<Constants> && sizeof(Constants) <= kMaxConstantBytes);
        std::memcpy(constants_.data(), &constants, sizeof(Constants));
    }

    // For a planner that knows its constants only as bytes.
    [[nodiscard]] void* constants_to_fill() { return constants_.data(); }
    [[nodiscard]] const Technique& technique() const { return *technique_; }

    // `pass` is an element of the technique's table. Until the planner says otherwise, a pass covers the rectangle of
    // its first target with one invocation per texel.
    void set_viewport(const Pass& pass, vnr_offset offset, vnr_size size) { work_[index_of(pass)] = {offset, size}; }
    void set_group_count(const Pass& pass, vnr_size groups) { work_[index_of(pass)] = {{}, groups}; }

    [[nodiscard]] const Work& work(const Pass& pass) const { return work_[index_of(pass)]; }
    [[nodiscard]] std::span<const std::byte> constants() const {
        return {constants_.data(), technique_->constant_bytes};
    }

private:
    [[nodiscard]] size_t index_of(const Pass& pass) const {
        return static_cast<size_t>(&pass - technique_->passes.data());
    }

    const Technique* technique_;
    std::array<Work, kMaxPasses> work_{};
    alignas(16) std::array<std::byte, kMaxConstantBytes> constants_{};
};

// A variant's specialization constants, indexed by constant_id.
struct Specializations {
    explicit Specializations(const Variant& variant);

    std::array<uint32_t, VNR_MAX_SPECIALIZATIONS> values{};
    uint32_t count = 0;
};

}  // namespace vernier
