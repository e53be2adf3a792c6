// Errors are returned as ids; the sentence waits in a buffer of the thread's until the API call reports it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>

#include "vernier/vernier.h"

#define VNR_TRY(expression)                                                   \
    do {                                                                      \
        if (const vnr_result vnr_tried = (expression); vnr_tried != VNR_OK) { \
            return vnr_tried;                                                 \
        }                                                                     \
    } while (false)

#if defined(__GNUC__)
#define VNR_PRINTF_LIKE __attribute__((format(printf, 2, 3)))
#else
#define VNR_PRINTF_LIKE
#endif

namespace vernier {

// Sets the thread's error message, and returns `result`.
VNR_PRINTF_LIKE vnr_result fail(vnr_result result, const char* format, ...);

// Passes a failure's message to the host's log, and returns `result`.
vnr_result report(const vnr_callbacks& callbacks, vnr_result result);

inline vnr_result require(const void* pointer, const char* field) {
    if (pointer != nullptr) {
        return VNR_OK;
    }
    fail(VNR_ERROR_NULL, "%s is null.", field);
    return VNR_ERROR_NULL;
}

template <typename Enum>
vnr_result check_enum(Enum value, Enum last, const char* field) {
    const int number = value;
    return number >= 0 && number <= last ? VNR_OK
                                         : fail(VNR_ERROR_VALUE, "%s is %d, which has no meaning.", field, number);
}

template <typename Struct>
vnr_result check_reserved(const Struct& value, const char* type) {
    if (std::all_of(std::begin(value.reserved), std::end(value.reserved), [](uint32_t word) { return word == 0; })) {
        return VNR_OK;
    }
    return fail(VNR_ERROR_RESERVED, "%s.reserved is not zero: zero the struct first, or link a newer Vernier.", type);
}

}  // namespace vernier
