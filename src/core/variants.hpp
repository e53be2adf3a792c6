// From the host's options, and what each frame is like, to the Variant that a technique runs.
#pragma once

#include "core/geometry.hpp"
#include "core/network.hpp"
#include "core/technique.hpp"

namespace vernier {

// What the device and the graphics API add to the host's options and conventions.
struct Platform {
    bool float16 = false;            // shaders may use float16_t
    bool no_gathers = false;         // every variant fetches plainly
    bool lone_output = false;        // a draw that writes the output can have no other target: take the off-screen form
    bool signed_clip_depth = false;  // projections give clip.z / clip.w from -1 to 1, where depth texels have 0 to 1
    bool equal_targets = false;      // the targets of a draw must have one size, which the single pass's state spoils
    Rotation rotation;               // of an upscaler's output; a resize may change it
    const MatrixShapes* matrices = nullptr;         // null unless the host has enabled them
    DotProducts dot_products = DotProducts::kNone;  // likewise
    bool hooked = false;  // the host has an output hook, which a network leaves to the off-screen form's last pass

    bool operator==(const Platform&) const = default;
};

// What a context learns only from a frame.
struct Circumstances {
    bool still_camera = false;
    bool near_native = false;  // see is_near_native
    bool in_place = false;     // the output is the colour image
    bool sharpened = false;
    bool no_exposure = false;
};

// One set of options, checked against a technique.
class Choice {
public:
    vnr_result init(const vnr_options& options, const vnr_conventions& conventions, const Technique& technique,
                    const Platform& platform);

    // As the host gave them.
    [[nodiscard]] const vnr_options& options() const { return options_; }
    // In no special circumstances.
    [[nodiscard]] const Variant& base() const { return base_; }
    [[nodiscard]] Variant variant(const Circumstances& circumstances) const;
    void set_interpolation(vnr_interpolation interpolation, vnr_ui ui);
    void set_inference(vnr_inference form);
    void set_turns_and_changes_passes() { base_.turns_and_changes_passes = true; }

private:
    vnr_options options_{};
    Variant base_;
    bool has_full_size_form_ = false;
    bool single_pass_is_off_screen_ = false;
    Circumstances heeded_;  // those that change the variant
};

bool same(const vnr_options& a, const vnr_options& b);

// Whether VNR_PASSES_AUTO takes the single pass at these sizes, or a frame is full_size.
bool is_near_native(const Technique& technique, vnr_size render_size, vnr_size display_size);
// Whether a context of these sizes has that form. A smaller display size can make any context's frame full_size.
bool has_near_native_form(const Technique& technique, vnr_size render_size, vnr_size display_size);

// Whether the variant runs a pass that writes one of the technique's own images, or takes one of the host's.
bool has_image(const Technique& technique, const Variant& variant, const Image& image);

inline bool has_binding(const Technique& technique, const Variant& variant, const Binding& binding) {
    return binding.applies_in(variant) && has_image(technique, variant, *binding.image);
}

vnr_form form_of(const Variant& variant, const Inference& inference);

}  // namespace vernier
