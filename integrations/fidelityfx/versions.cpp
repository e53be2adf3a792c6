#include "versions.hpp"

#include <algorithm>
#include <cstdlib>
#include <deque>

#include "core/digest.hpp"
#include "core/registry.hpp"

namespace vernier::ffx {
namespace {

// Games read the version of AMD's that they expect from an id's lower half, and from the start of a name.
constexpr uint64_t version_id(std::string_view owner, uint32_t major, uint32_t minor, uint32_t patch) {
    return Digest().add(owner).value() << 32U | major << 22U | minor << 12U | patch;
}

// The upper halves of AMD's own ids for upscaling, generation and the swapchain, which a game may have saved.
constexpr uint64_t kAmdOwners[] = {0xF5A5CA1E, 0xF6000000, 0xF65D564B};

constexpr Version kGenerationVersion{version_id("vernier.interpolation", 1, 1, 3), "1.1.3 Vernier"};
constexpr Version kSwapchainVersion{version_id("vernier.present", 1, 1, 3), "1.1.3 Vernier"};

struct UpscalerVersions {
    UpscalerVersions() {
        add(wanted());
        for (const Technique* technique : built_in_upscalers()) {
            add(&technique->info);
        }
    }

    static const vnr_upscaler* wanted() {
        const vnr_upscaler* fallback = &technique_of(nullptr)->info;
        const char* name = std::getenv("VERNIER_FFX_UPSCALER");
        if (name == nullptr || *name == 0) {
            return fallback;
        }
        const vnr_upscaler* upscaler = vnr_upscaler_find(name);
        if (upscaler != nullptr && upscaler->temporal) {
            return upscaler;
        }
        Voice().say(Severity::kError, "VERNIER_FFX_UPSCALER is \"" + std::string(name) +
                                          "\", which is not a temporal upscaler of this library. Using " +
                                          fallback->id + ".");
        return fallback;
    }

    // Only a temporal upscaler can take the game's jitter out.
    void add(const vnr_upscaler* upscaler) {
        if (upscaler->temporal && std::ranges::count(versions, upscaler, &Version::upscaler) == 0) {
            const std::string& name = names.emplace_back(std::string("3.1.4 ") + upscaler->id);
            versions.push_back({version_id(upscaler->id, 3, 1, 4), name.c_str(), upscaler});
        }
    }

    std::deque<std::string> names;
    std::vector<Version> versions;
};

}  // namespace

std::span<const Version> versions_of(uint64_t type) {
    switch (type & kEffectBits) {
        case kUpscaleEffect: {
            static const UpscalerVersions upscalers;
            return upscalers.versions;
        }
        case kGenerationEffect:
            return {&kGenerationVersion, 1};
        case kSwapchainEffect:
            return {&kSwapchainVersion, 1};
        default:
            return {};
    }
}

const Version* version_for(const Header& desc) {
    const auto* choice = find_in_chain<ChooseVersion>(desc);
    const bool any = choice == nullptr || choice->id == 0 || std::ranges::count(kAmdOwners, choice->id >> 32U) != 0;
    for (const Version& version : versions_of(desc.type)) {
        if (any || version.id == choice->id) {
            return &version;
        }
    }
    return nullptr;
}

}  // namespace vernier::ffx
