// The matrix finder: what each kind of matrix looks like, and which of a block's is likeliest to be the camera's.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <span>

#include "vernier/constants.h"

namespace {

using Matrix = std::array<float, 16>;  // column-major

// Wide enough for matrices that were multiplied in single precision, or came from fixed point.
constexpr double kTolerance = 2e-3;

struct Vector {
    double x, y, z;
};

double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
double length(Vector a) { return std::sqrt(dot(a, a)); }
Vector row(const float* matrix, size_t index) { return {matrix[index], matrix[4 + index], matrix[8 + index]}; }
bool is_about(double value, double wanted) { return std::abs(value - wanted) <= kTolerance; }
bool is_square(Vector a, Vector b) { return std::abs(dot(a, b)) <= kTolerance * length(a) * length(b); }

// The part of `a` that is square to `axis`.
Vector across(Vector a, Vector axis) {
    const double share = dot(a, axis) / dot(axis, axis);
    return {a.x - share * axis.x, a.y - share * axis.y, a.z - share * axis.z};
}

bool is_rigid(const float* matrix) {
    bool rigid = length(row(matrix, 3)) == 0 && is_about(matrix[15], 1);
    for (size_t index = 0; index < 3; ++index) {
        rigid = rigid && is_about(length(row(matrix, index)), 1) &&
                is_square(row(matrix, index), row(matrix, (index + 1) % 3));
    }
    return rigid;
}

// In a perspective, w is the distance along the view's axis, depth depends on that alone, and x and y are square.
bool has_perspective(const float* matrix) {
    const Vector axis = row(matrix, 3);
    const double scale = length(axis);
    constexpr double kMostScale = 1000;  // of an object whose matrix is multiplied in
    if (!(scale > 1 / kMostScale && scale < kMostScale)) {
        return false;
    }
    const Vector right = across(row(matrix, 0), axis);
    const Vector up = across(row(matrix, 1), axis);
    const double depth_at_infinity = dot(row(matrix, 2), axis) / dot(axis, axis);
    constexpr double kLeastZoom = 0.05;  // 1 / tan(half the field of view): 174 degrees
    constexpr double kMostZoom = 200;    // 0.6 degrees
    const auto is_lens = [&](Vector side) {
        return length(side) > kLeastZoom * scale && length(side) < kMostZoom * scale;
    };
    return is_lens(right) && is_lens(up) && is_square(right, up) &&
           length(across(row(matrix, 2), axis)) <= kTolerance * scale && std::abs(depth_at_infinity) < 2 &&
           matrix[14] != depth_at_infinity * matrix[15];
}

double aspect_of(const Matrix& matrix) {
    const Vector axis = row(matrix.data(), 3);
    return length(across(row(matrix.data(), 1), axis)) / length(across(row(matrix.data(), 0), axis));
}

bool is_product(const Matrix& projection, const Matrix& view, const Matrix& product) {
    for (size_t index = 0; index < 16; ++index) {
        double sum = 0;
        for (size_t term = 0; term < 4; ++term) {
            sum += double{projection[4 * term + index % 4]} * view[index - index % 4 + term];
        }
        if (std::abs(sum - product[index]) > kTolerance * (1 + std::abs(sum))) {
            return false;
        }
    }
    return true;
}

size_t bytes_of(vnr_matrix_layout layout) { return (layout <= VNR_MATRIX_4X4_ROWS ? 16 : 12) * sizeof(float); }

struct Candidate {
    vnr_found_matrix found{};
    Matrix matrix{};
};

Candidate read_candidate(const void* block, size_t size, size_t offset, vnr_matrix_layout layout) {
    Candidate candidate{{.offset = offset, .layout = layout}};
    if (vnr_read_matrix(block, size, offset, layout, candidate.matrix.data())) {
        candidate.found.kind = vnr_classify_matrix(candidate.matrix.data());
    }
    return candidate;
}

// Matrices do not overlap, or part of each 4x4 would pass for a 3x4.
template <typename Visit>
void for_each_matrix(const void* block, size_t size, Visit visit) {
    constexpr size_t kAlignment = 16;
    for (size_t offset = 0; offset < size;) {
        size_t step = kAlignment;
        for (const vnr_matrix_layout layout :
             {VNR_MATRIX_4X4_COLUMNS, VNR_MATRIX_4X4_ROWS, VNR_MATRIX_3X4_ROWS, VNR_MATRIX_3X4_COLUMNS}) {
            const Candidate candidate = read_candidate(block, size, offset, layout);
            if (candidate.found.kind != VNR_MATRIX_OTHER) {
                visit(candidate);
                step = bytes_of(layout);
                break;
            }
        }
        offset += step;
    }
}

// A block's first few matrices of one kind. A camera's are few, and come before any palette of bones.
class Few {
public:
    Few(const void* block, size_t size, vnr_matrix_kind kind) {
        for_each_matrix(block, block == nullptr ? 0 : size, [&](const Candidate& candidate) {
            if (candidate.found.kind == kind && count_ < matrices_.size()) {
                matrices_[count_++] = candidate.matrix;
            }
        });
    }

    template <typename Test>
    [[nodiscard]] bool any(Test test) const {
        return std::ranges::any_of(std::span(matrices_).first(count_), test);
    }

private:
    std::array<Matrix, 8> matrices_{};
    size_t count_ = 0;
};

class Judge {
public:
    explicit Judge(const vnr_matrix_search& search)
        : search_(search),
          views_(search.block, search.size, VNR_MATRIX_VIEW),
          projections_(search.block, search.size, VNR_MATRIX_PROJECTION),
          products_(search.block, search.size, VNR_MATRIX_VIEW_PROJECTION),
          earlier_views_(search.earlier, search.size, VNR_MATRIX_VIEW),
          earlier_products_(search.earlier, search.size, VNR_MATRIX_VIEW_PROJECTION) {}

    [[nodiscard]] vnr_found_matrix judge(const Candidate& candidate) const {
        vnr_found_matrix found = candidate.found;
        const Matrix& matrix = candidate.matrix;
        found.changed = search_.earlier != nullptr &&
                        read_candidate(search_.earlier, search_.size, found.offset, found.layout).matrix != matrix;
        found.confirmed = is_confirmed(found.kind, matrix);
        const bool is_last_frames = found.changed && was_the_cameras(matrix);
        const bool moves = found.changed && found.kind != VNR_MATRIX_PROJECTION;

        // Each sign outweighs all those after it.
        for (const bool sign : {!is_last_frames, fits_picture(found.kind, matrix), moves, found.confirmed,
                                has_translation(found.kind, matrix)}) {
            found.score = 2 * found.score + (sign ? 1 : 0);
        }
        return found;
    }

private:
    // A game may keep the last frame's product, and none of this frame's.
    [[nodiscard]] bool was_the_cameras(const Matrix& matrix) const {
        const auto same = [&](const Matrix& other) { return other == matrix; };
        const auto is_made_of = [&](const Few& views) {
            return projections_.any([&](const Matrix& projection) {
                return views.any([&](const Matrix& view) { return is_product(projection, view, matrix); });
            });
        };
        return earlier_views_.any(same) || earlier_products_.any(same) ||
               (is_made_of(earlier_views_) && !is_made_of(views_));
    }

    [[nodiscard]] bool is_confirmed(vnr_matrix_kind kind, const Matrix& matrix) const {
        return projections_.any([&](const Matrix& projection) {
            return views_.any([&](const Matrix& view) {
                return products_.any([&](const Matrix& product) {
                    const Matrix& part = kind == VNR_MATRIX_VIEW_PROJECTION ? product : projection;
                    return (kind == VNR_MATRIX_VIEW ? view : part) == matrix && is_product(projection, view, product);
                });
            });
        });
    }

    // A view fits if it shares its block with a projection that does.
    [[nodiscard]] bool fits_picture(vnr_matrix_kind kind, const Matrix& matrix) const {
        constexpr double kAspectTolerance = 0.05;
        const auto fits = [&](const Matrix& lens) {
            return search_.aspect > 0 ? std::abs(aspect_of(lens) / search_.aspect - 1) < kAspectTolerance
                                      : aspect_of(lens) > 1 + kAspectTolerance;
        };
        return kind == VNR_MATRIX_VIEW ? projections_.any(fits) || products_.any(fits) : fits(matrix);
    }

    // A sky's matrices have none.
    static bool has_translation(vnr_matrix_kind kind, const Matrix& matrix) {
        return matrix[12] != 0 || matrix[13] != 0 || (kind == VNR_MATRIX_VIEW ? matrix[14] : matrix[15]) != 0;
    }

    const vnr_matrix_search& search_;
    Few views_, projections_, products_, earlier_views_, earlier_products_;
};

}  // namespace

bool vnr_read_matrix(const void* block, size_t size, size_t offset, vnr_matrix_layout layout, float matrix[16]) {
    if (block == nullptr || matrix == nullptr || layout < VNR_MATRIX_4X4_COLUMNS || layout > VNR_MATRIX_3X4_COLUMNS ||
        offset > size || size - offset < bytes_of(layout)) {
        return false;
    }
    Matrix stored{};
    std::memcpy(stored.data(), static_cast<const char*>(block) + offset, bytes_of(layout));
    if (!std::ranges::all_of(stored, [](float value) { return std::isfinite(value); })) {
        return false;
    }
    const bool by_rows = layout == VNR_MATRIX_4X4_ROWS || layout == VNR_MATRIX_3X4_ROWS;
    const size_t rows = layout <= VNR_MATRIX_4X4_ROWS ? 4 : 3;
    for (size_t column = 0; column < 4; ++column) {
        matrix[4 * column + 3] = column == 3 ? 1.0F : 0.0F;
        for (size_t index = 0; index < rows; ++index) {
            matrix[4 * column + index] = stored[by_rows ? 4 * index + column : rows * column + index];
        }
    }
    return true;
}

vnr_matrix_kind vnr_classify_matrix(const float matrix[16]) {
    if (matrix == nullptr) {
        return VNR_MATRIX_OTHER;
    }
    if (is_rigid(matrix)) {
        return VNR_MATRIX_VIEW;
    }
    if (!has_perspective(matrix)) {
        return VNR_MATRIX_OTHER;
    }
    constexpr std::array<size_t, 9> kZeroInAProjection{1, 2, 3, 4, 6, 7, 12, 13, 15};
    const bool plain = std::ranges::all_of(kZeroInAProjection, [&](size_t index) { return matrix[index] == 0; });
    if (!plain) {
        return VNR_MATRIX_VIEW_PROJECTION;
    }
    // Transposed, a projection has the same zeros.
    return is_about(std::abs(matrix[11]), 1) ? VNR_MATRIX_PROJECTION : VNR_MATRIX_OTHER;
}

size_t vnr_find_matrices(const vnr_matrix_search* search, vnr_found_matrix* found, size_t capacity) {
    if (search == nullptr || search->block == nullptr || found == nullptr) {
        return 0;
    }
    const Judge judge(*search);
    size_t count = 0;
    for_each_matrix(search->block, search->size, [&](const Candidate& candidate) {
        const vnr_found_matrix judged = judge.judge(candidate);
        vnr_found_matrix* place = std::find_if(
            found, found + count, [&](const vnr_found_matrix& other) { return other.score < judged.score; });
        if (place < found + capacity) {
            count = std::min(count + 1, capacity);
            std::move_backward(place, found + count - 1, found + count);
            *place = judged;
        }
    });
    return count;
}
