#include "core/error.hpp"

#include <array>
#include <cstdarg>
#include <cstdio>

namespace vernier {
namespace {

thread_local std::array<char, 256> latest_message{};

}  // namespace

vnr_result fail(vnr_result result, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(latest_message.data(), latest_message.size(), format, arguments);
    va_end(arguments);
    return result;
}

vnr_result report(const vnr_callbacks& callbacks, vnr_result result) {
    // Asking for timings before there are any is routine.
    if (result != VNR_OK && result != VNR_ERROR_NOT_READY && callbacks.log != nullptr) {
        callbacks.log(callbacks.user, result, latest_message.data());
    }
    return result;
}

}  // namespace vernier

const char* vnr_error_message() { return vernier::latest_message.data(); }

vnr_result vnr_set_error(vnr_result result, const char* message) {
    return message == vnr_error_message() ? result : vernier::fail(result, "%s", message == nullptr ? "" : message);
}

const char* vnr_result_name(vnr_result result) {
#define VNR_NAME(id) \
    case id:         \
        return #id
    switch (result) {
        VNR_NAME(VNR_OK);
        VNR_NAME(VNR_ERROR_NULL);
        VNR_NAME(VNR_ERROR_RESERVED);
        VNR_NAME(VNR_ERROR_VALUE);
        VNR_NAME(VNR_ERROR_SIZE);
        VNR_NAME(VNR_ERROR_RATIO);
        VNR_NAME(VNR_ERROR_RECTANGLE);
        VNR_NAME(VNR_ERROR_JITTER);
        VNR_NAME(VNR_ERROR_EXPOSURE);
        VNR_NAME(VNR_ERROR_MATRIX);
        VNR_NAME(VNR_ERROR_DEPTH);
        VNR_NAME(VNR_ERROR_OPTIONS);
        VNR_NAME(VNR_ERROR_MISSING_IMAGE);
        VNR_NAME(VNR_ERROR_UNUSED_IMAGE);
        VNR_NAME(VNR_ERROR_FORMAT);
        VNR_NAME(VNR_ERROR_LAYOUT);
        VNR_NAME(VNR_ERROR_TOO_MANY_FRAMES);
        VNR_NAME(VNR_ERROR_NOT_READY);
        VNR_NAME(VNR_ERROR_UNSUPPORTED);
        VNR_NAME(VNR_ERROR_HOST_MEMORY);
        VNR_NAME(VNR_ERROR_OUT_OF_MEMORY);
        VNR_NAME(VNR_ERROR_GRAPHICS_API);
        VNR_NAME(VNR_ERROR_OUTPUT_HOOK);
        VNR_NAME(VNR_ERROR_FILE);
        VNR_NAME(VNR_ERROR_WEIGHTS);
        VNR_NAME(VNR_WARNING_JITTER_UNUSED);
        VNR_NAME(VNR_WARNING_JITTER_CONSTANT);
        VNR_NAME(VNR_WARNING_JITTER_TINY);
        VNR_NAME(VNR_WARNING_ALWAYS_RESET);
        VNR_NAME(VNR_WARNING_UI_MISMATCH);
    }
#undef VNR_NAME
    return "an unknown vnr_result";
}
