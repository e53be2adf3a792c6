// A context's descriptor, checked and with defaults filled in, and what follows from it for any backend.
#pragma once

#include <array>
#include <span>

#include "core/frame.hpp"
#include "core/technique.hpp"

namespace vernier {

inline constexpr size_t kMaxVariants = VNR_MAX_OTHER_OPTIONS + 1;
inline constexpr uint32_t kMaxFramesInFlight = 256;

// Every way in which some variant of a context touches an image.
struct ImageUse {
    const Image* image = nullptr;
    bool sampled = false;
    bool filtered = false;
    bool drawn = false;
    bool stored = false;

    [[nodiscard]] bool any() const { return sampled || drawn || stored; }
};

class Setup {
public:
    // For desc.upscaler.
    vnr_result init(const vnr_context_desc& desc);
    vnr_result init(const vnr_context_desc& desc, const Technique& technique);

    [[nodiscard]] const Technique& technique() const { return *technique_; }
    [[nodiscard]] const Capacity& capacity() const { return capacity_; }
    [[nodiscard]] const vnr_conventions& conventions() const { return conventions_; }
    [[nodiscard]] uint32_t frames_in_flight() const { return frames_in_flight_; }
    [[nodiscard]] bool timers() const { return timers_; }

    // Variant 0 is that of desc.options.
    [[nodiscard]] std::span<const Variant> variants() const { return {variants_.data(), variant_count_}; }
    vnr_result find_variant(const vnr_options* options, size_t& index) const;
    [[nodiscard]] bool has_stage(vnr_stage stage) const;
    [[nodiscard]] bool may_run(const Pass& pass) const;

    // Whether a variant's options let a frame bring an image, and whether the technique then touches it.
    [[nodiscard]] bool declares(size_t variant, HostImage image) const;
    [[nodiscard]] bool needs(size_t variant, HostImage image) const;

    [[nodiscard]] const ImageUse& host_use(HostImage image) const { return host_uses_[image]; }
    [[nodiscard]] std::span<const ImageUse> own_images() const { return {own_uses_.data(), own_image_count_}; }
    // Whether the history lies where the output rectangle does, because a draw writes both.
    [[nodiscard]] bool history_follows_output() const { return history_follows_output_; }

    // Whether the two need the same pipelines and frame slots.
    [[nodiscard]] bool differs_only_in_size(const Setup& other) const;

private:
    vnr_result add_variant(vnr_options options);
    void note_use(const Pass& pass, const Binding& binding);
    void find_uses();
    vnr_result set_capacity(const vnr_context_desc& desc);

    const Technique* technique_ = nullptr;
    Capacity capacity_;
    vnr_conventions conventions_{};
    uint32_t frames_in_flight_ = 0;
    bool timers_ = false;
    bool history_follows_output_ = false;
    std::array<vnr_options, kMaxVariants> options_{};
    std::array<Variant, kMaxVariants> variants_{};
    size_t variant_count_ = 0;
    std::array<ImageUse, kHostImageCount> host_uses_{};
    std::array<ImageUse, kMaxOwnImages> own_uses_{};
    size_t own_image_count_ = 0;
};

}  // namespace vernier
