// Inside this library errors are thrown. Every way back to the host catches them.
#pragma once

#include <new>
#include <optional>
#include <stdexcept>
#include <string>

#include "vernier/dump.h"

namespace vernier::dump {

struct Failure : std::runtime_error {
    Failure(vnr_result what_failed, const std::string& message) : std::runtime_error(message), result(what_failed) {}

    vnr_result result;
};

// For a call into the core.
inline void must(vnr_result result) {
    if (result != VNR_OK) {
        throw Failure(result, vnr_error_message());
    }
}

template <typename Work>
std::optional<Failure> failure_of(const Work& work) {
    try {
        work();
        return std::nullopt;
    } catch (const Failure& failure) {
        return failure;
    } catch (const std::bad_alloc&) {
        static const Failure kNoMemory(VNR_ERROR_OUT_OF_MEMORY, "There is no memory left.");
        return kNoMemory;
    } catch (const std::exception& error) {
        return Failure(VNR_ERROR_FILE, error.what());
    }
}

}  // namespace vernier::dump
