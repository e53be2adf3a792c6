#include "core/registry.hpp"

#include <string_view>

#include "core/error.hpp"

namespace vernier {

#define VNR_UPSCALER(folder)           \
    namespace folder {                 \
    extern const Technique kTechnique; \
    }
#include "upscalers.inc"
#undef VNR_UPSCALER

namespace {

constexpr const Technique* kUpscalers[] = {
#define VNR_UPSCALER(folder) &folder::kTechnique,
#include "upscalers.inc"
#undef VNR_UPSCALER
};

constexpr std::string_view kDefaultId = "vernier.quality";

const Technique* find_by_id(std::string_view wanted) {
    for (const Technique* technique : kUpscalers) {
        const std::string_view id = technique->info.id;
        std::string_view last_word = id;
        last_word.remove_prefix(id.rfind('.') + 1);
        if (wanted == id || wanted == last_word) {
            return technique;
        }
    }
    return nullptr;
}

}  // namespace

std::span<const Technique* const> registered_upscalers() { return kUpscalers; }

const Technique* technique_of(const vnr_upscaler* upscaler) {
    if (upscaler == nullptr) {
        return find_by_id(kDefaultId);
    }
    for (const Technique* technique : kUpscalers) {
        if (&technique->info == upscaler) {
            return technique;
        }
    }
    return nullptr;
}

vnr_result find_technique(const vnr_upscaler* upscaler, const Technique*& technique) {
    technique = technique_of(upscaler);
    return technique != nullptr
               ? VNR_OK
               : fail(VNR_ERROR_VALUE, "upscaler is not a pointer from vnr_upscaler_at or vnr_upscaler_find.");
}

}  // namespace vernier

uint32_t vnr_upscaler_count() { return static_cast<uint32_t>(vernier::registered_upscalers().size()); }

const vnr_upscaler* vnr_upscaler_at(uint32_t index) {
    return index < vnr_upscaler_count() ? &vernier::kUpscalers[index]->info : nullptr;
}

const vnr_upscaler* vnr_upscaler_find(const char* id) {
    const vernier::Technique* technique = id == nullptr ? nullptr : vernier::find_by_id(id);
    return technique == nullptr ? nullptr : &technique->info;
}
