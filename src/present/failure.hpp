// Inside this library errors are thrown. Every way back to the host catches them.
#pragma once

#include <algorithm>
#include <iterator>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>

#include "vernier/present.h"

namespace vernier::present {

struct Failure : std::runtime_error {
    Failure(vnr_result what_failed, const std::string& message, bool logged = false)
        : std::runtime_error(message), result(what_failed), is_logged(logged) {}

    vnr_result result;
    bool is_logged;
};

// For a call into the core, which tells the host's log itself.
inline void must(vnr_result result) {
    if (result != VNR_OK) {
        throw Failure(result, vnr_error_message(), true);
    }
}

// `action` completes "Vulkan failed to ...".
inline void must(VkResult result, const char* action) {
    if (result < VK_SUCCESS) {
        const bool no_memory = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
        throw Failure(no_memory ? VNR_ERROR_OUT_OF_MEMORY : VNR_ERROR_GRAPHICS_API,
                      std::string("Vulkan failed to ") + action + " (VkResult " + std::to_string(result) + ").");
    }
}

template <typename Handle>
void require(Handle handle, const char* field) {
    if (handle == Handle{}) {
        throw Failure(VNR_ERROR_NULL, std::string(field) + " is null.");
    }
}

template <typename Struct>
const Struct& checked(const Struct* given, const char* field) {
    require(given, field);
    if (std::any_of(std::begin(given->reserved), std::end(given->reserved), [](uint32_t word) { return word != 0; })) {
        throw Failure(VNR_ERROR_RESERVED,
                      std::string(field) + "->reserved is not zero: zero the struct first, or link a newer Vernier.");
    }
    return *given;
}

template <typename Work>
std::optional<Failure> failure_of(const Work& work) {
    static const Failure kNoMemory(VNR_ERROR_OUT_OF_MEMORY, "There is no memory left.");
    try {
        work();
        return std::nullopt;
    } catch (const Failure& failure) {
        return failure;
    } catch (const std::exception&) {  // of the heap, or of a thread that could not start
        return kNoMemory;
    }
}

}  // namespace vernier::present
