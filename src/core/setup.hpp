// A context's descriptor, checked and with defaults filled in, and what follows from it for any backend.
#pragma once

#include <array>
#include <span>

#include "core/frame.hpp"
#include "core/variants.hpp"

namespace vernier {

inline constexpr size_t kMaxChoices = VNR_MAX_OTHER_OPTIONS + 1;
inline constexpr size_t kCircumstanceCount = size_t{1} << sizeof(Circumstances);  // each member is one bool
// A debug view overrides two circumstances, and there are two kinds of view.
inline constexpr size_t kMaxVariants = kMaxChoices * (kCircumstanceCount + 2 * (kCircumstanceCount / 4));
inline constexpr uint32_t kMaxFramesInFlight = 256;
inline constexpr uint32_t kMaxMoments = 8;  // of one interpolated frame

// Every way in which some variant of a context touches an image.
struct ImageUse {
    const Image* image = nullptr;
    bool sampled = false;
    bool filtered = false;
    bool drawn = false;
    bool stored = false;
    bool read_back = false;

    [[nodiscard]] bool any() const { return sampled || drawn || stored; }
};

class Setup {
public:
    // A null `technique` means desc.upscaler, or the interpolation that `desc` asks for.
    vnr_result init(const vnr_context_desc& desc, const Technique* technique = nullptr, const Platform& platform = {});

    [[nodiscard]] const Technique& technique() const { return *technique_; }
    [[nodiscard]] const Capacity& capacity() const { return capacity_; }
    [[nodiscard]] const vnr_conventions& conventions() const { return conventions_; }
    [[nodiscard]] const Platform& platform() const { return platform_; }
    // Each moment of an interpolated frame counts as one.
    [[nodiscard]] uint32_t frames_in_flight() const { return frames_in_flight_; }
    [[nodiscard]] bool timers() const { return timers_; }
    [[nodiscard]] bool debug_views() const { return debug_views_; }
    [[nodiscard]] const Inference& inference() const { return inference_; }
    // Not yet checked, and gone once the call that gave the descriptor returns. Empty if there are none.
    [[nodiscard]] std::string_view given_weights() const { return given_weights_; }
    [[nodiscard]] bool interpolates() const { return technique_->product == Product::kMoment; }

    // Choice 0 is that of desc.options.
    [[nodiscard]] std::span<const Choice> choices() const { return {choices_.data(), choice_count_}; }
    vnr_result find_choice(const vnr_options* options, const Choice*& choice) const;
    // Every variant that a frame can have, once each.
    [[nodiscard]] std::span<const Variant> variants() const { return {variants_.data(), variant_count_}; }
    // The same options with the largest render size, which reaches every variant that some size does.
    [[nodiscard]] Setup at_native_size() const;
    [[nodiscard]] bool has_stage(vnr_stage stage) const;
    [[nodiscard]] bool has_buffers() const;
    [[nodiscard]] bool may_run(const Pass& pass) const;

    // Whether the technique touches one of the host's images with these options.
    [[nodiscard]] bool needs(const Choice& choice, HostImage image) const;

    [[nodiscard]] const ImageUse& host_use(HostImage image) const { return host_uses_[image]; }
    [[nodiscard]] std::span<const ImageUse> own_images() const { return {own_uses_.data(), own_image_count_}; }
    // Whether the history lies where the output rectangle does, because a draw writes both.
    [[nodiscard]] bool history_follows_output() const { return history_follows_output_; }

    // Whether the two differ in nothing but sizes and rotation.
    [[nodiscard]] bool differs_only_in_size(const Setup& other) const;

private:
    vnr_result add_choice(const vnr_options& options, const vnr_context_desc& desc);
    vnr_result set_network(const vnr_context_desc& desc);
    vnr_result set_sizes(const vnr_context_desc& desc);
    void add_variant(const Variant& variant);
    void find_variants();
    void note_use(const Pass& pass, const Binding& binding);
    void find_uses();

    const Technique* technique_ = nullptr;
    Capacity capacity_;
    vnr_conventions conventions_{};
    Platform platform_;
    Inference inference_;
    std::string_view given_weights_;
    uint32_t frames_in_flight_ = 0;
    bool timers_ = false;
    bool debug_views_ = false;
    bool history_follows_output_ = false;
    std::array<Choice, kMaxChoices> choices_{};
    size_t choice_count_ = 0;
    std::array<Variant, kMaxVariants> variants_{};
    size_t variant_count_ = 0;
    std::array<ImageUse, kHostImageCount> host_uses_{};
    std::array<ImageUse, kMaxOwnImages> own_uses_{};
    size_t own_image_count_ = 0;
};

}  // namespace vernier
