// Weights files, and the choice of how a network is computed.
#include "core/network.hpp"

#include <gmock/gmock.h>

#include "core/api_test.hpp"
#include "core/registry.hpp"
#include "core/steady_list.hpp"
#include "core/weights.hpp"
#include "support/weights_file.hpp"
#include "techniques/common/buffers.h"

namespace vernier::tests {
namespace {

// Network 0x12345678, with the weights 1.5, -0.25 and 65504. Every later library must read these bytes.
constexpr std::string_view kVersion1{
    "\x56\x4E\x52\x57\x01\x00\x00\x00\x78\x56\x34\x12\x03\x00\x00\x00"
    "\x00\x00\xC0\x3F\x00\x00\x80\xBE\x00\xE0\x7F\x47\x3B\x80\xF3\x2A",
    32};

// neural's passes round a network that tests can make up.
struct ToyNetwork {
    ToyNetwork() { technique.network = &network; }

    vnr_result read(std::string_view file, PackedWeights& weights) const {
        vernier::Setup setup;
        VNR_TRY(setup.init({.display_size = {8, 8}, .weights = file.data(), .weights_size = file.size()}, &technique));
        return weights.create(setup, {});
    }

    Network network{.description_crc = 0x12345678,
                    .weight_count = 3,
                    .packed_bytes = 16,
                    .pack = [](const Weights& weights, vnr_inference /*form*/, std::span<std::byte> packed) {
                        packed[1] = static_cast<std::byte>(half_bits(weights[0]) >> 8U);
                    }};
    Technique technique = *technique_of(vnr_upscaler_find("neural"));
};

TEST(WeightsFormat, Version1IsReadAtAnyAlignment) {
    const std::string shifted = "x" + std::string(kVersion1);
    PackedWeights weights;
    check(ToyNetwork().read(std::string_view(shifted).substr(1), weights));
    const Weights& numbers = weights.numbers();
    ASSERT_EQ(numbers.size(), 3U);
    EXPECT_EQ((std::array{numbers[0], numbers[1], numbers[2]}), (std::array{1.5F, -0.25F, 65504.0F}));
    EXPECT_EQ(weights.packed()[1], std::byte{0x3E});
    EXPECT_EQ(weights.hosts_file(), kVersion1);
}

TEST(WeightsFormat, EveryCutAndEveryFlippedBitIsRefused) {
    const auto result_with = [](const std::vector<char>& file) {  // of just that size, for the sanitizers
        PackedWeights weights;
        return ToyNetwork().read({file.data(), file.size()}, weights);
    };
    for (size_t size = 1; size < kVersion1.size(); ++size) {
        EXPECT_EQ(result_with({kVersion1.begin(), kVersion1.begin() + size}), VNR_ERROR_WEIGHTS) << size;
    }
    for (size_t bit = 0; bit < 8 * kVersion1.size(); ++bit) {
        std::vector file(kVersion1.begin(), kVersion1.end());
        file[bit / 8] = static_cast<char>(file[bit / 8] ^ 1 << bit % 8);
        EXPECT_EQ(result_with(file), VNR_ERROR_WEIGHTS) << bit;
    }
}

TEST(Inference, TakesTheBestFormThatThereIsOrSaysWhyNot) {
    ToyNetwork toy;
    const MatrixShapes offered{{{{16, 8, 8}, {16, 16, 16}, {16, 16, 32}}}, 3};
    vernier::Setup setup;
    const auto outcome = [&](vnr_inference wanted, const Platform& platform) {
        const vnr_result result = setup.init({.display_size = {8, 8}, .inference = wanted}, &toy.technique, platform);
        return result == VNR_OK ? std::array{"", "matrices", "int8", "fp16", "fp32"}[setup.inference().form]
                                : vnr_result_name(result) + std::string(vnr_error_message());
    };
    const Platform everything{.float16 = true, .matrices = &offered};
    EXPECT_EQ(outcome(VNR_INFERENCE_AUTO, {}), "fp32");
    EXPECT_EQ(outcome(VNR_INFERENCE_AUTO, everything), "fp16");
    EXPECT_THAT(outcome(VNR_INFERENCE_FP16, {}), testing::ContainsRegex("UNSUPPORTED.*shaderFloat16"));
    EXPECT_THAT(outcome(VNR_INFERENCE_MATRICES, {.float16 = true}), testing::HasSubstr("VK_KHR_cooperative_matrix"));
    EXPECT_THAT(outcome(VNR_INFERENCE_MATRICES, everything), testing::HasSubstr("built with a glslang"));
    EXPECT_THAT(outcome(vnr_inference{5}, everything), testing::ContainsRegex("VALUE.*inference"));

    const Platform with_bytes{.float16 = true, .matrices = &offered, .dot_products = DotProducts::kAccelerated};
    EXPECT_THAT(outcome(VNR_INFERENCE_INT8, everything),
                testing::ContainsRegex("UNSUPPORTED.*shaderIntegerDotProduct"));
    EXPECT_EQ(outcome(VNR_INFERENCE_AUTO, with_bytes), "int8");
    EXPECT_EQ(outcome(VNR_INFERENCE_FP16, with_bytes), "fp16");

    toy.network.rate = [](const MatrixShape& /*shape*/) { return 0U; };
    EXPECT_EQ(outcome(VNR_INFERENCE_AUTO, everything), "fp16");
    EXPECT_THAT(outcome(VNR_INFERENCE_MATRICES, everything), testing::HasSubstr("no shape"));

    toy.network.rate = [](const MatrixShape& shape) { return shape.k <= 16 ? shape.k : 0; };
    EXPECT_EQ(outcome(VNR_INFERENCE_FP16, everything), "fp16");
    EXPECT_EQ(outcome(VNR_INFERENCE_FP32, everything), "fp32");
    EXPECT_EQ(outcome(VNR_INFERENCE_INT8, with_bytes), "int8");
    EXPECT_EQ(outcome(VNR_INFERENCE_AUTO, with_bytes), "matrices");
    EXPECT_EQ(setup.inference().shape.k, 16U);
}

class NeuralApi : public ApiTest {
protected:
    NeuralApi() { desc_.upscaler = vnr_upscaler_find("neural"); }

    testing::AssertionResult refuses(const std::string& file, std::string_view cause) {
        give_weights(desc_, file);
        return refused(create(), VNR_ERROR_WEIGHTS, cause);
    }

    std::string uploaded_by_a_frame() {
        check(record());
        return std::exchange(spy_.uploaded, {});
    }

    vnr_form form() {
        vnr_form form{};
        check(record());
        check(vnr_context_form(context_.get(), &form));
        return form;
    }
};

TEST_F(NeuralApi, RefusesBadWeightsByName) {
    const std::string good = WeightsFile().bytes();
    const auto with = [](const auto& change) {
        WeightsFile file;
        change(file);
        return file.bytes();
    };
    std::string flipped = good;
    flipped[1000] ^= 1;
    EXPECT_TRUE(refuses("", "empty"));
    EXPECT_TRUE(refuses("PK\3\4 a checkpoint, say", "not a weights file"));
    EXPECT_TRUE(refuses(good.substr(0, 10), "truncated"));
    EXPECT_TRUE(refuses(good.substr(0, good.size() - 1), "truncated"));
    EXPECT_TRUE(refuses(good + '\n', "damaged"));
    EXPECT_TRUE(refuses(flipped, "checksum"));
    EXPECT_TRUE(refuses(with([](WeightsFile& file) { file.header.version = 2; }), "newer Vernier"));
    EXPECT_TRUE(refuses(with([](WeightsFile& file) { file.header.count = UINT32_MAX; }), "truncated"));
    EXPECT_TRUE(refuses(with([](WeightsFile& file) { ++file.header.description_crc; }), "another network"));
    EXPECT_TRUE(refuses(with([](WeightsFile& file) { file.numbers.resize(--file.header.count); }), "another network"));
    EXPECT_TRUE(refuses(with([](WeightsFile& file) { file.numbers[7] = NAN; }), "number 7, which is not finite"));
    EXPECT_TRUE(refuses(with([](WeightsFile& file) { file.numbers.back() = -INFINITY; }), "not finite"));
    EXPECT_TRUE(refuses(with([](WeightsFile& file) { file.numbers[0] = -65505; }), "overflows a half"));
    desc_.upscaler = vnr_upscaler_find("quality");
    EXPECT_TRUE(refuses(good, "vernier.quality takes none"));

    desc_.upscaler = vnr_upscaler_find("neural");
    desc_.weights = nullptr;
    EXPECT_TRUE(refused(create(), VNR_ERROR_NULL, "weights"));
    EXPECT_EQ(spy_.live_objects, 0);
}

TEST_F(NeuralApi, UploadsItsCopyOfTheWeightsOnEachResetAndAtNoOtherTime) {
    check(create());
    const std::string shipped = uploaded_by_a_frame();
    EXPECT_EQ(shipped.size(), technique_of(desc_.upscaler)->network->packed_bytes);

    std::string file = altered_weights();
    give_weights(desc_, file);
    check(create());
    std::ranges::fill(file, 0);
    const std::string own = uploaded_by_a_frame();
    EXPECT_TRUE(own.size() == shipped.size() && own != shipped);
    EXPECT_TRUE(uploaded_by_a_frame().empty());
    check(resize());
    EXPECT_TRUE(uploaded_by_a_frame() == own);
    frame_.reset = true;
    EXPECT_TRUE(uploaded_by_a_frame() == own);
}

TEST_F(NeuralApi, DispatchesWhateverTheStageSays) {
    EXPECT_FALSE(vnr_upscaler_supported(desc_.upscaler, device_.get(), VNR_STAGE_FRAGMENT));
    EXPECT_TRUE(vnr_upscaler_supported(desc_.upscaler, device_.get(), VNR_STAGE_COMPUTE));
    vk_desc_.queue_family_index = VulkanSpy::kComputeFamily;
    vnr_vk_requirements needs{};
    check(vnr_vk_context_requirements(device_.get(), &desc_, &vk_desc_, &needs));
    EXPECT_EQ(needs.output.usage, VK_IMAGE_USAGE_STORAGE_BIT);
    EXPECT_EQ(needs.scratch_memory.alignment % VulkanSpy::kBufferImageGranularity, 0U);
    check(create());
    EXPECT_EQ(form().inference, VNR_INFERENCE_FP32);
    EXPECT_EQ(spy_.count("vkCmdDraw"), 0U);
}

TEST_F(NeuralApi, TakesInt8UnaskedOnlyWhereItIsEnabledAndAccelerated) {
    device_desc_.integer_dot_product = true;
    EXPECT_TRUE(refused(create_device(), VNR_ERROR_VALUE, "integer_dot_product is set, which needs shader_float16"));
    device_desc_.shader_float16 = true;
    const auto form_where = [&](bool enabled, bool accelerated) {
        device_desc_.integer_dot_product = enabled;
        spy_.accelerates_dot_products = accelerated;
        context_.reset();
        check(create_device());
        check(create());
        return form().inference;
    };
    EXPECT_EQ(form_where(true, true), VNR_INFERENCE_INT8);
    EXPECT_EQ(form_where(false, true), VNR_INFERENCE_FP16);
    EXPECT_EQ(form_where(true, false), VNR_INFERENCE_FP16);
    desc_.inference = VNR_INFERENCE_INT8;
    EXPECT_EQ(form_where(true, false), VNR_INFERENCE_INT8);
}

TEST_F(NeuralApi, HandsTheDevicesShapeOfMatricesToItsShaders) {
    device_desc_.cooperative_matrix = true;
    EXPECT_TRUE(refused(create_device(), VNR_ERROR_VALUE, "shader_float16"));
    device_desc_.shader_float16 = true;
    const auto offer = [&](uint32_t m, auto factors, auto sums) {
        spy_.matrix_products.push_back(
            {{}, nullptr, m, 16, 16, factors, factors, sums, sums, 0, VK_SCOPE_SUBGROUP_KHR});
        context_.reset();
        check(create_device());
        check(create());
    };
    spy_.subgroup_size = 64;
    offer(16, VK_COMPONENT_TYPE_SINT8_KHR, VK_COMPONENT_TYPE_SINT8_KHR);
    offer(16, VK_COMPONENT_TYPE_FLOAT16_KHR, VK_COMPONENT_TYPE_FLOAT32_KHR);
    EXPECT_EQ(form().inference, VNR_INFERENCE_FP16);
    EXPECT_EQ(spy_.compute_stage_flags, 0U);

    if (technique_of(desc_.upscaler)->network->rate == nullptr) {
        GTEST_SKIP() << "this glslang has no cooperative matrices";
    }
    offer(8, VK_COMPONENT_TYPE_FLOAT16_KHR, VK_COMPONENT_TYPE_FLOAT16_KHR);
    EXPECT_EQ(form().inference, VNR_INFERENCE_MATRICES);
    EXPECT_EQ(spy_.compute_stage_flags, VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT);
    EXPECT_THAT(spy_.compute_constants,
                testing::IsSupersetOf(std::map<uint32_t, uint32_t>{
                    {VNR_MATRIX_M_ID, 8}, {VNR_MATRIX_N_ID, 16}, {VNR_MATRIX_K_ID, 16}, {VNR_SUBGROUP_SIZE_ID, 64}}));
    desc_.inference = VNR_INFERENCE_FP16;
    EXPECT_TRUE(refused(resize(), VNR_ERROR_OPTIONS, "resize"));
}

TEST_F(NeuralApi, NamesTheLimitThatADeviceFallsShortOf) {
    desc_.display_size = desc_.max_render_size = {8000, 8000};
    EXPECT_TRUE(refused(create(), VNR_ERROR_SIZE, "needs a buffer"));
    desc_.display_size = desc_.max_render_size = {8, 8};
    spy_.storage_images = 4;
    check(create_device());
    EXPECT_TRUE(refused(create(), VNR_ERROR_UNSUPPORTED, "maxPerStageDescriptorStorageImages"));
    spy_.shared_memory_bytes = 1024;
    check(create_device());
    EXPECT_TRUE(refused(create(), VNR_ERROR_UNSUPPORTED, "maxComputeSharedMemorySize"));
    EXPECT_FALSE(vnr_upscaler_supported(desc_.upscaler, device_.get(), VNR_STAGE_COMPUTE));
}

TEST_F(NeuralApi, IsAutosFirstChoiceWhereTheOutputCanBeStoredToAndItFits) {
    desc_.display_size = {3840, 2160};
    desc_.max_render_size = {1920, 1080};
    const std::string file = WeightsFile().bytes();
    give_weights(desc_, file);
    spy_.gpu_name = "NVIDIA H100";
    const auto choice = [&](const vnr_auto_desc& wishes) {
        check(create_device());
        UniqueAuto chooser;
        vnr_auto_pick pick{};
        check(vnr_vk_auto_create(device_.get(), &desc_, &vk_desc_, &wishes, out(chooser)));
        check(vnr_auto_get_pick(chooser.get(), &pick));
        return pick.choice;
    };
    const vnr_auto_candidate in_floats = choice({.budget_milliseconds = 100, .either_stage = true});
    EXPECT_EQ(std::pair(in_floats.upscaler, in_floats.options.stage), std::pair(desc_.upscaler, VNR_STAGE_COMPUTE));
    EXPECT_STREQ(choice({.budget_milliseconds = 100}).upscaler->id, "vernier.quality");

    const vnr_auto_desc tighter{.budget_milliseconds = 0.99F * in_floats.estimated_milliseconds, .either_stage = true};
    EXPECT_STREQ(choice(tighter).upscaler->id, "vernier.quality");
    device_desc_.shader_float16 = true;
    EXPECT_EQ(choice(tighter).upscaler, desc_.upscaler);
}

TEST(NeuralMemory, IsAtMost226MibAt4k) {
    const SteadyList steady({.upscaler = vnr_upscaler_find("neural"), .display_size = {3840, 2160}});
    vnr_memory memory{};
    check(vnr_context_memory(steady.context.get(), &memory));
    EXPECT_LE(memory.total_bytes, 226U << 20U);
}

}  // namespace
}  // namespace vernier::tests
