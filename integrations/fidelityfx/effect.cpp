#include "effect.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "core/jitter.hpp"

namespace vernier::ffx {

void Voice::say(Severity severity, const std::string& message) {
    constexpr size_t kMostMessages = 32;  // for a mistake whose numbers differ from frame to frame
    Listener listener = nullptr;
    {
        const std::lock_guard lock(mutex_);
        const uint32_t level = severity == Severity::kError ? Listen::kErrors : Listen::kWarnings;
        if (level > level_ || said_.size() == kMostMessages || std::ranges::count(said_, message) != 0) {
            return;
        }
        said_.push_back(message);
        listener = listener_;
    }
    const std::string text = "Vernier: " + message;
    if (listener != nullptr) {
        listener(severity, std::wstring(text.begin(), text.end()).c_str());
    } else {
        std::fprintf(stderr, "%s\n", text.c_str());
    }
}

void Voice::set_listener(Listener listener, uint32_t level) {
    const std::lock_guard lock(mutex_);
    listener_ = listener;
    level_ = level;
}

Effect::Effect(const Version& version, const Allocator* allocator)
    : version_(version), allocator_(allocator == nullptr ? Allocator{} : *allocator) {}

vnr_callbacks Effect::callbacks() {
    vnr_callbacks callbacks{.user = this, .log = [](void* user, vnr_result result, const char* message) {
                                const bool warns = result >= VNR_WARNING_JITTER_UNUSED;
                                static_cast<Effect*>(user)->voice_.say(warns ? Severity::kWarning : Severity::kError,
                                                                       message);
                            }};
    if (allocator_.allocate != nullptr) {
        callbacks.allocate = [](void* user, size_t bytes, size_t /*alignment*/) {
            const Allocator& allocator = static_cast<Effect*>(user)->allocator_;
            return allocator.allocate(allocator.user, bytes);
        };
        callbacks.deallocate = [](void* user, void* memory) {
            const Allocator& allocator = static_cast<Effect*>(user)->allocator_;
            allocator.deallocate(allocator.user, memory);
        };
    }
    return callbacks;
}

Code Effect::answer(vnr_result result) {
    if (result == VNR_OK) {
        return Code::kOk;
    }
    voice_.say(Severity::kError, vnr_error_message());
    return result == VNR_ERROR_OUT_OF_MEMORY ? Code::kNoMemory : Code::kRuntimeError;
}

vnr_conventions input_conventions(uint32_t flags) {
    const bool reversed = (flags & kDepthReversed) != 0;
    const vnr_depth finite = reversed ? VNR_DEPTH_REVERSED : VNR_DEPTH_STANDARD;
    const vnr_depth infinite = reversed ? VNR_DEPTH_REVERSED_INFINITE : VNR_DEPTH_STANDARD_INFINITE;
    return {.depth = (flags & kDepthInfinite) != 0 ? infinite : finite,
            .motion_jittered = (flags & kMotionJittered) != 0,
            .motion_at_display_size = (flags & kMotionAtDisplaySize) != 0};
}

vnr_vec2 usable_jitter(vnr_vec2 jitter, Voice& voice) {
    if (check_jitter(jitter) == VNR_OK) {
        return jitter;
    }
    voice.say(Severity::kWarning, "jitterOffset is more than half a pixel, and is clamped to that.");
    const auto clamped = [](float value) { return std::isnan(value) ? 0.0F : std::clamp(value, -0.5F, 0.5F); };
    return {clamped(jitter.x), clamped(jitter.y)};
}

}  // namespace vernier::ffx
