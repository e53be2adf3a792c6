#include "layer/profile/draft.hpp"

#include <algorithm>
#include <cstring>

namespace vernier::layer {
namespace {

struct Draft {
    Profile::Constants constants;
    int32_t score = -1;
};

// A projection's zeros and its one hold whatever the window's size, the field of view and the planes. The floats that
// shift the picture are left open, as a game's own jitter goes there.
std::vector<std::optional<double>> signature_of(const ConstantsSample& sample, const vnr_found_matrix& projection) {
    std::array<float, 16> stored{};
    std::memcpy(stored.data(), &sample.bytes[projection.offset], sizeof stored);
    std::vector<std::optional<double>> signature(stored.size());
    for (const size_t element : {1, 2, 3, 4, 6, 7, 11, 12, 13, 15}) {
        const size_t word = projection.layout == VNR_MATRIX_4X4_ROWS ? element % 4 * 4 + element / 4 : element;
        signature[word] = stored[word] + 0.0;  // which drops the sign of a zero
    }
    return signature;
}

Draft draft_from(const ConstantsSample& sample, VkExtent2D scene_size) {
    const vnr_matrix_search search{
        .block = sample.bytes.data(),
        .size = sample.bytes.size(),
        .earlier = sample.earlier.size() >= sample.bytes.size() ? sample.earlier.data() : nullptr,
        .aspect = static_cast<float>(scene_size.width) / static_cast<float>(std::max(scene_size.height, 1U))};
    std::array<vnr_found_matrix, 32> found{};
    const std::span matrices(found.data(), vnr_find_matrices(&search, found.data(), found.size()));
    const auto best = [&](vnr_matrix_kind kind) {
        const auto match = std::ranges::find(matrices, kind, &vnr_found_matrix::kind);
        return match == matrices.end() ? nullptr : &*match;
    };
    const vnr_found_matrix* view = best(VNR_MATRIX_VIEW);
    const vnr_found_matrix* projection = best(VNR_MATRIX_PROJECTION);
    const vnr_found_matrix* product = best(VNR_MATRIX_VIEW_PROJECTION);

    Draft draft;
    Profile::Constants& constants = draft.constants;
    const auto origin = static_cast<int32_t>(projection != nullptr ? projection->offset : 0);
    const auto rule = [&](const vnr_found_matrix& matrix) {
        return MatrixRule{static_cast<int32_t>(matrix.offset) - origin, matrix.layout};
    };
    // Apart, the two lose less to rounding far from the world's origin.
    if (view != nullptr && projection != nullptr &&
        (product == nullptr || view->confirmed || view->score > product->score)) {
        constants.view = rule(*view);
        constants.projection = rule(*projection);
        draft.score = view->score;
    } else if (product != nullptr) {
        constants.view_projection = rule(*product);
        draft.score = product->score;
    }
    if (projection != nullptr) {
        constants.signature = signature_of(sample, *projection);
    } else {
        constants.set = sample.set;
        constants.binding = sample.binding;
    }
    const std::array<double, 2> size{static_cast<double>(scene_size.width), static_cast<double>(scene_size.height)};
    if (const size_t at = vnr_find_signature(search.block, search.size, 0, size.data(), size.size());
        at != VNR_NOT_FOUND) {
        constants.size = static_cast<int32_t>(at) - origin;
    }
    return draft;
}

}  // namespace

std::optional<Profile::Constants> draft_constants(std::span<const ConstantsSample> samples, VkExtent2D scene_size) {
    Draft best;
    for (const ConstantsSample& sample : samples) {
        if (Draft draft = draft_from(sample, scene_size); draft.score > best.score) {
            best = std::move(draft);
        }
    }
    return best.score < 0 ? std::nullopt : std::optional(best.constants);
}

}  // namespace vernier::layer
