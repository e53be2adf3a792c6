#include "vernier/constants.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <random>

#include "layer/profile/draft.hpp"

namespace vernier::layer {
namespace {

constexpr VkExtent2D kScene{1916, 1078};
constexpr float kAspect = 1916.0F / 1078.0F;

glm::mat4 view_at(float time) { return glm::lookAt(glm::vec3(300 + time, 2, 5), glm::vec3(290, 0, time), {0, 1, 0}); }

struct Block {
    std::vector<float> floats;

    size_t add(const glm::mat4& matrix, vnr_matrix_layout layout) {
        const size_t offset = floats.size() * sizeof(float);
        const bool by_rows = layout == VNR_MATRIX_4X4_ROWS || layout == VNR_MATRIX_3X4_ROWS;
        for (int outer = 0; outer < (layout == VNR_MATRIX_3X4_ROWS ? 3 : 4); ++outer) {
            for (int inner = 0; inner < (layout == VNR_MATRIX_3X4_COLUMNS ? 3 : 4); ++inner) {
                floats.push_back(by_rows ? matrix[inner][outer] : matrix[outer][inner]);
            }
        }
        return offset;
    }
    [[nodiscard]] std::span<const std::byte> bytes() const { return std::as_bytes(std::span(floats)); }
};

// A camera among its decoys, each of which comes first.
struct Crowded : Block {
    size_t view = 0, projection = 0, size = 0;

    Crowded(float time, const glm::mat4& lens, vnr_matrix_layout view_layout, vnr_matrix_layout layout) {
        floats = {time, 0.5F, 0.25F, 1};
        add(glm::perspectiveZO(1.0F, 1.0F, 1.0F, 50.0F) * view_at(9 + time), layout);  // a spot light's
        add(lens * view_at(time - 1), layout);
        add(view_at(time - 1), view_layout);
        add(glm::inverse(view_at(time)), view_layout);
        add(glm::inverse(lens), layout);
        view = add(view_at(time), view_layout);
        projection = add(lens, layout);
        add(lens * view_at(time), layout);
        size = floats.size() * sizeof(float);
        floats.insert(floats.end(), {1916, std::bit_cast<float>(1078), 0, 0});
    }
};

TEST(Constants, TheCameraIsFoundAmongDecoysInEveryLayout) {
    glm::mat4 infinite_reversed = glm::perspectiveZO(1.0F, kAspect, 0.1F, 100.0F);
    infinite_reversed[2][2] = 0;
    infinite_reversed[3][2] = 0.1F;
    for (const glm::mat4& lens : {glm::perspectiveNO(1.0F, kAspect, 4.0F, 8192.0F),
                                  glm::perspectiveLH_ZO(0.5F, kAspect, 100.0F, 0.1F), infinite_reversed}) {
        for (int index = 0; index < 4; ++index) {
            const auto view_layout = static_cast<vnr_matrix_layout>(index);
            const auto layout = static_cast<vnr_matrix_layout>(index % 2);
            const Crowded now(1, lens, view_layout, layout);
            const Crowded earlier(0, lens, view_layout, layout);
            const ConstantsSample sample{.bytes = now.bytes(), .earlier = earlier.bytes()};
            const Profile::Constants drafted = draft_constants({&sample, 1}, kScene).value();
            const auto origin = static_cast<int32_t>(now.projection);
            EXPECT_EQ(drafted.view, (MatrixRule{static_cast<int32_t>(now.view) - origin, view_layout}));
            EXPECT_EQ(drafted.projection, (MatrixRule{0, layout}));
            EXPECT_EQ(drafted.size, static_cast<int32_t>(now.size) - origin);

            float read[16];
            ASSERT_TRUE(vnr_read_matrix(now.floats.data(), now.bytes().size(), now.view, view_layout, read));
            EXPECT_EQ(std::bit_cast<glm::mat4>(read), view_at(1));
        }
    }
}

TEST(Constants, TheLastFramesProductIsNotTakenForTheCamera) {
    const glm::mat4 lens = glm::perspectiveZO(1.0F, kAspect, 0.1F, 100.0F);
    std::array<Block, 2> frames;
    for (const float time : {0.0F, 1.0F}) {
        for (const glm::mat4& matrix : {lens, lens * view_at(time - 1), view_at(time)}) {
            frames[time > 0 ? 1 : 0].add(matrix, VNR_MATRIX_4X4_COLUMNS);
        }
    }
    const ConstantsSample sample{.bytes = frames[1].bytes(), .earlier = frames[0].bytes()};
    EXPECT_EQ(draft_constants({&sample, 1}, kScene).value().view, MatrixRule{128});
}

TEST(Constants, ALoneProductIsDraftedByItsBinding) {
    Block object;
    Block camera;
    object.add(view_at(3), VNR_MATRIX_4X4_COLUMNS);
    camera.floats = {1, 1, 1, 1};
    camera.add(glm::perspectiveZO(1.0F, kAspect, 0.1F, 100.0F) * view_at(0), VNR_MATRIX_4X4_ROWS);
    const std::array samples{ConstantsSample{0, 0, object.bytes()}, ConstantsSample{1, 2, camera.bytes()}};
    const Profile::Constants drafted = draft_constants(samples, kScene).value();
    EXPECT_EQ(drafted.view_projection, (MatrixRule{16, VNR_MATRIX_4X4_ROWS}));
    EXPECT_EQ(drafted.binding, 2U);
    EXPECT_FALSE(draft_constants(std::span(samples).first(1), kScene));
}

TEST(Constants, NoiseHoldsNoMatrixAndNothingIsReadPastTheEnd) {
    std::mt19937 random(1);
    std::vector<uint32_t> noise(4096);
    std::ranges::generate(noise, [&] { return static_cast<uint32_t>(random()); });
    const vnr_matrix_search search{.block = noise.data(), .size = noise.size() * 4};
    vnr_found_matrix found[1];
    EXPECT_EQ(vnr_find_matrices(&search, found, 1), 0U);

    const std::vector<float> zeros(16);
    float matrix[16];
    EXPECT_TRUE(vnr_read_matrix(zeros.data(), 64, 16, VNR_MATRIX_3X4_ROWS, matrix));
    EXPECT_FALSE(vnr_read_matrix(zeros.data(), 64, 4, VNR_MATRIX_4X4_ROWS, matrix));
    EXPECT_FALSE(vnr_read_matrix(zeros.data(), 64, SIZE_MAX - 3, VNR_MATRIX_4X4_ROWS, matrix));
}

TEST(Constants, ASignatureMatchesIntegersFloatsAndWildcards) {
    const std::vector<float> block{0.3333333F, 7, 2, 0.3333333F, NAN, std::bit_cast<float>(3), -0.0F, 0.3333333F};
    const std::vector<double> signature{0.333333, VNR_ANY_VALUE, 3, 0};
    const auto find = [&](size_t size, size_t start) {
        return vnr_find_signature(block.data(), size, start, signature.data(), signature.size());
    };
    EXPECT_EQ(find(32, 0), 12U);
    EXPECT_EQ(find(28, 12), 12U);
    EXPECT_EQ(find(27, 0), VNR_NOT_FOUND);
    EXPECT_EQ(find(32, 13), VNR_NOT_FOUND);
    EXPECT_EQ(find(32, SIZE_MAX), VNR_NOT_FOUND);
}

}  // namespace
}  // namespace vernier::layer
