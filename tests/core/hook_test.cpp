// A hook that does not fit its context is refused, with the reason.
#include <spirv/unified1/GLSL.std.450.h>

#include <array>
#include <spirv/unified1/spirv.hpp>

#include "core/api_test.hpp"
#include "core/steady_list.hpp"
#include "fast_hook.h"

namespace vernier::tests {
namespace {

// Its modules are for the fragment stage of `fast`.
class HookTest : public ApiTest {
protected:
    HookTest() { vk_desc_.output_hook = {modules_.data(), fast_hook_count, 8, made_up<VkDescriptorSetLayout>(1)}; }

    // Gives each module a copy of its words, in which `edit` has seen every instruction.
    void edit_modules(void (*edit)(spv::Op opcode, uint32_t* operands)) {
        copies_.clear();
        for (size_t index = 0; index < modules_.size(); ++index) {
            const vnr_spirv& original = fast_hook[index];
            std::vector<uint32_t>& words = copies_.emplace_back(original.words, original.words + original.word_count);
            for (size_t at = 5; at + 1 < words.size(); at += words[at] >> spv::WordCountShift) {
                edit(static_cast<spv::Op>(words[at] & spv::OpCodeMask), &words[at + 1]);
            }
            modules_[index].words = words.data();
        }
    }

    testing::AssertionResult is_refused_for(std::string_view reason) {
        return refused(create(), VNR_ERROR_OUTPUT_HOOK, reason);
    }

    std::vector<vnr_spirv> modules_{std::begin(fast_hook), std::end(fast_hook)};
    std::vector<std::vector<uint32_t>> copies_;
};

TEST_F(HookTest, DebugViewsNeedNoModuleOfTheirOwn) {
    desc_.debug_views = true;
    EXPECT_EQ(create(), VNR_OK) << vnr_error_message();
}

TEST_F(HookTest, AMissingModuleIsNamedWithItsFlags) {
    desc_.options.stage = VNR_STAGE_COMPUTE;
    EXPECT_TRUE(is_refused_for("fast_fused_compute.comp."));
    desc_.options = {.precision = VNR_PRECISION_FP16, .fetch = VNR_FETCH_PLAIN};
    EXPECT_TRUE(is_refused_for("fast_resolve_fragment.frag -DVNR_HALF_MEDIUMP -DVNR_PLAIN_FETCH."));
    desc_.options = {};
    desc_.upscaler = vnr_upscaler_find("bilinear");
    EXPECT_TRUE(is_refused_for("bilinear_fragment.frag."));
    EXPECT_TRUE(refused(vnr_vk_camera_motion_create(device_.get(), &desc_, &vk_desc_, out(context_)),
                        VNR_ERROR_UNSUPPORTED, "output_hook"));
}

TEST_F(HookTest, AModuleOfAnotherVersionOrWithoutTheHookIsRefused) {
    edit_modules([](spv::Op opcode, uint32_t* operands) {
        if (opcode == spv::OpSpecConstant) {
            operands[2] ^= 0x100;
        }
    });
    EXPECT_TRUE(is_refused_for("this version"));
    const SteadyList steady(desc_);
    modules_[0] = spirv_of(steady.last_pipeline().shader);
    EXPECT_TRUE(is_refused_for("modules[0] was not compiled from a hook source"));
}

TEST_F(HookTest, WordsThatAreNotAWholeModuleAreRefused) {
    const vnr_spirv whole = modules_[1];
    for (const vnr_spirv broken : {vnr_spirv{}, vnr_spirv{whole.words, 3}, vnr_spirv{whole.words, 6},
                                   vnr_spirv{whole.words + 1, whole.word_count - 1}}) {
        modules_[1] = broken;
        EXPECT_TRUE(is_refused_for("modules[1] is not SPIR-V"));
    }
}

TEST_F(HookTest, AModuleThatWouldLetNanIntoTheHistoryIsRefused) {
    edit_modules([](spv::Op opcode, uint32_t* operands) {
        if (opcode == spv::OpExtInst && operands[3] == GLSLstd450NClamp) {
            operands[3] = GLSLstd450FClamp;
        }
    });
    EXPECT_TRUE(is_refused_for("--nan-clamp"));
}

TEST_F(HookTest, ItsResourcesMustBeDeclaredAndLieInItsOwnSet) {
    vnr_vk_output_hook& hook = vk_desc_.output_hook;
    const vnr_vk_output_hook good = hook;
    hook.constant_bytes = 0;
    EXPECT_TRUE(is_refused_for("constant_bytes is 0"));
    hook.constant_bytes = 4;
    EXPECT_TRUE(is_refused_for("has 8 bytes of push constants"));
    for (const uint32_t bytes : {6U, VNR_VK_MAX_HOOK_CONSTANT_BYTES + 4U}) {
        hook.constant_bytes = bytes;
        EXPECT_TRUE(refused(create(), VNR_ERROR_VALUE, "constant_bytes"));
    }
    hook = good;
    hook.set_layout = VK_NULL_HANDLE;
    EXPECT_TRUE(is_refused_for("set_layout"));
    hook = good;
    edit_modules([](spv::Op opcode, uint32_t* operands) {
        if (opcode == spv::OpDecorate && operands[1] == spv::DecorationDescriptorSet) {
            operands[2] = 0;
        }
    });
    EXPECT_TRUE(is_refused_for("VNR_VK_HOOK_SET"));
}

TEST_F(HookTest, EveryFrameBringsWhatItDeclaredAndAResizeKeepsIt) {
    check(create());
    const std::array<float, 2> constants{};
    EXPECT_TRUE(refused(record(), VNR_ERROR_NULL, "hook_constants"));
    images_.hook_constants = constants.data();
    EXPECT_TRUE(refused(record(), VNR_ERROR_NULL, "hook_set"));
    images_.hook_set = made_up<VkDescriptorSet>(1);
    EXPECT_EQ(record(), VNR_OK);

    desc_.max_render_size = {};
    EXPECT_EQ(resize(), VNR_OK);
    vk_desc_.output_hook = {};
    EXPECT_TRUE(refused(resize(), VNR_ERROR_OPTIONS, "resize"));
}

}  // namespace
}  // namespace vernier::tests
