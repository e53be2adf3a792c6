// The five functions of the FidelityFX API.
#include <algorithm>
#include <new>

#include "generator.hpp"
#include "swapchain.hpp"
#include "upscaler.hpp"
#include "versions.hpp"

namespace vernier::ffx {
namespace {

// For contexts that are created after a Listen without a context.
struct {
    std::mutex mutex;
    std::optional<Listen> settings;
} shared_listener;

void destroy(Effect* effect) {
    const Allocator allocator = effect->allocator();
    effect->~Effect();
    if (allocator.allocate != nullptr) {
        allocator.deallocate(allocator.user, effect);
    } else {
        operator delete(effect);
    }
}

template <typename Kind>
Code create(const Version& version, const Header& desc, const Allocator* allocator, Handle& context) {
    const bool is_games = allocator != nullptr && allocator->allocate != nullptr;
    void* memory = is_games ? allocator->allocate(allocator->user, sizeof(Kind)) : operator new(sizeof(Kind));
    if (memory == nullptr) {
        return Code::kNoMemory;
    }
    std::unique_ptr<Effect, decltype(&destroy)> effect(new (memory) Kind(version, allocator), destroy);
    if (const std::lock_guard lock(shared_listener.mutex); shared_listener.settings) {
        effect->voice().set_listener(shared_listener.settings->listener, shared_listener.settings->level);
    }
    const Code code = effect->init(desc);
    context = code == Code::kOk ? effect.release() : nullptr;
    return code;
}

void list_versions(const ListVersions& list) {
    if (list.count == nullptr) {
        return;
    }
    const std::span<const Version> versions = versions_of(list.create_type);
    const bool fills = *list.count != 0 && (list.ids != nullptr || list.names != nullptr);
    *list.count = fills ? std::min<uint64_t>(*list.count, versions.size()) : versions.size();
    for (size_t index = 0; fills && index < *list.count; ++index) {
        give(list.ids == nullptr ? nullptr : &list.ids[index], versions[index].id);
        give(list.names == nullptr ? nullptr : &list.names[index], versions[index].name);
    }
}

Code query_without_context(Header& desc) {
    if (const auto* list = as<ListVersions>(desc)) {
        list_versions(*list);
        return Code::kOk;
    }
    if (version_for(desc) == nullptr) {
        return Code::kNoProvider;
    }
    return (desc.type & kEffectBits) == kUpscaleEffect ? query_upscaling(desc) : Code::kBadParameter;
}

Effect* effect_of(const Handle* context) { return context == nullptr ? nullptr : static_cast<Effect*>(*context); }

// No exception may reach a caller in C.
template <typename Work>
Code guarded(bool has_arguments, const Work& work) noexcept {
    try {
        return has_arguments ? work() : Code::kBadParameter;
    } catch (const std::bad_alloc&) {
        return Code::kNoMemory;
    } catch (...) {
        return Code::kError;
    }
}

}  // namespace

#ifdef _WIN32
#define VNR_FFX_API extern "C" __declspec(dllexport)
#else
#define VNR_FFX_API extern "C" __attribute__((visibility("default")))
#endif

// NOLINTBEGIN(readability-identifier-naming)

VNR_FFX_API Code ffxCreateContext(Handle* context, Header* desc, const Allocator* allocator) {
    return guarded(context != nullptr && desc != nullptr, [&] {
        *context = nullptr;
        const Version* version = version_for(*desc);
        if (version == nullptr) {
            return Code::kNoProvider;
        }
        switch (desc->type & kEffectBits) {
            case kUpscaleEffect:
                return create<Upscaler>(*version, *desc, allocator, *context);
            case kGenerationEffect:
                return create<Generator>(*version, *desc, allocator, *context);
            default:
                return create<Swapchain>(*version, *desc, allocator, *context);
        }
    });
}

// The context remembers the allocator that made it.
VNR_FFX_API Code ffxDestroyContext(Handle* context, const Allocator* /*allocator*/) {
    return guarded(effect_of(context) != nullptr, [&] {
        destroy(static_cast<Effect*>(std::exchange(*context, nullptr)));
        return Code::kOk;
    });
}

VNR_FFX_API Code ffxConfigure(Handle* context, const Header* desc) {
    return guarded(desc != nullptr, [&] {
        Effect* effect = effect_of(context);
        const auto* listen = as<Listen>(*desc);
        if (listen == nullptr) {
            return effect == nullptr ? Code::kBadParameter : effect->configure(*desc);
        }
        if (effect != nullptr) {
            effect->voice().set_listener(listen->listener, listen->level);
        } else {
            const std::lock_guard lock(shared_listener.mutex);
            shared_listener.settings = *listen;
        }
        return Code::kOk;
    });
}

VNR_FFX_API Code ffxQuery(Handle* context, Header* desc) {
    return guarded(desc != nullptr, [&] {
        Effect* effect = effect_of(context);
        if (effect == nullptr) {
            return query_without_context(*desc);
        }
        auto* version = as<GetVersion>(*desc);
        if (version == nullptr) {
            return effect->query(*desc);
        }
        version->id = effect->version().id;
        version->name = effect->version().name;
        return Code::kOk;
    });
}

VNR_FFX_API Code ffxDispatch(Handle* context, const Header* desc) {
    return guarded(desc != nullptr && effect_of(context) != nullptr,
                   [&] { return effect_of(context)->dispatch(*desc); });
}

// NOLINTEND(readability-identifier-naming)

}  // namespace vernier::ffx
