#include "core/registry.hpp"

#include <algorithm>
#include <atomic>
#include <string_view>

#include "core/error.hpp"
#include "vernier/custom.h"

namespace vernier {

#define VNR_TECHNIQUE(folder)          \
    namespace folder {                 \
    extern const Technique kTechnique; \
    }
#include "helpers.inc"
#include "upscalers.inc"
#undef VNR_TECHNIQUE

namespace {

#define VNR_TECHNIQUE(folder) &folder::kTechnique,
constexpr const Technique* kUpscalers[] = {
#include "upscalers.inc"
};
// Ends in null, since a build may have none.
constexpr const Technique* kHelpers[] = {
#include "helpers.inc"
    nullptr};
#undef VNR_TECHNIQUE

// The first of these that was built is the default.
constexpr std::string_view kDefaults[] = {"quality", "fast", "sgsr2", "spatial", "fsr1", "nis"};

// Filled from the front and never emptied, so readers need no lock.
std::array<std::atomic<const Technique*>, VNR_MAX_CUSTOM_UPSCALERS> added_upscalers{};

// Null past the end.
const Technique* upscaler_at(size_t index) {
    if (index < std::size(kUpscalers)) {
        return kUpscalers[index];
    }
    index -= std::size(kUpscalers);
    return index < added_upscalers.size() ? added_upscalers[index].load() : nullptr;
}

template <typename Predicate>
const Technique* find_upscaler(const Predicate& suits) {
    for (size_t index = 0; const Technique* technique = upscaler_at(index); ++index) {
        if (suits(technique->info)) {
            return technique;
        }
    }
    return nullptr;
}

const Technique* find_by_id(std::string_view wanted) {
    return find_upscaler([wanted](const vnr_upscaler& upscaler) {
        const std::string_view id = upscaler.id;
        std::string_view last_word = id;
        last_word.remove_prefix(id.rfind('.') + 1);
        return wanted == id || wanted == last_word;
    });
}

const Technique* default_upscaler() {
    for (const std::string_view name : kDefaults) {
        const Technique* technique = find_by_id(name);
        if (std::ranges::count(kUpscalers, technique) > 0) {
            return technique;
        }
    }
    return kUpscalers[0];
}

}  // namespace

std::span<const Technique* const> built_in_upscalers() { return kUpscalers; }

vnr_result add_upscaler(const Technique& technique) {
    for (std::atomic<const Technique*>& place : added_upscalers) {
        const Technique* holder = nullptr;
        if (place.compare_exchange_strong(holder, &technique)) {
            return VNR_OK;
        }
        if (std::string_view(holder->info.id) == technique.info.id) {
            return fail(VNR_ERROR_VALUE, "info.id is \"%s\", which is already registered.", technique.info.id);
        }
    }
    return fail(VNR_ERROR_SIZE, "VNR_MAX_CUSTOM_UPSCALERS (%d) are already registered.", VNR_MAX_CUSTOM_UPSCALERS);
}

const Technique* technique_of(const vnr_upscaler* upscaler) {
    return upscaler == nullptr ? default_upscaler()
                               : find_upscaler([upscaler](const vnr_upscaler& known) { return &known == upscaler; });
}

vnr_result find_technique(const vnr_upscaler* upscaler, const Technique*& technique) {
    technique = technique_of(upscaler);
    return technique != nullptr
               ? VNR_OK
               : fail(VNR_ERROR_VALUE, "upscaler is not a pointer from vnr_upscaler_at or vnr_upscaler_find.");
}

vnr_result find_helper(Product product, const Technique*& technique) {
    constexpr std::array kFolders{"", "camera_motion", "reactive_mask", "interpolation"};  // by Product
    technique = *std::ranges::find_if(
        kHelpers, [product](const Technique* helper) { return helper == nullptr || helper->product == product; });
    return technique != nullptr
               ? VNR_OK
               : fail(VNR_ERROR_UNSUPPORTED, "This library was built without %s in VERNIER_TECHNIQUES.",
                      kFolders[static_cast<size_t>(product)]);
}

}  // namespace vernier

uint32_t vnr_upscaler_count() {
    uint32_t count = 0;
    while (vernier::upscaler_at(count) != nullptr) {
        ++count;
    }
    return count;
}

const vnr_upscaler* vnr_upscaler_at(uint32_t index) {
    const vernier::Technique* technique = vernier::upscaler_at(index);
    return technique == nullptr ? nullptr : &technique->info;
}

const vnr_upscaler* vnr_upscaler_find(const char* id) {
    const vernier::Technique* technique = id == nullptr ? nullptr : vernier::find_by_id(id);
    return technique == nullptr ? nullptr : &technique->info;
}
