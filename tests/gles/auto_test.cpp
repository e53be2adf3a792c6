// Trials on a real driver. What they pick depends on real times, so only tests/core looks at that.
#include "gles/view.hpp"

namespace vernier::tests {
namespace {

class GlesAuto : public GlesTest {
protected:
    vnr_result ask(const View& view, UniqueAuto& chooser) const {
        return vnr_gl_auto_create(view.device.get(), &view.desc, &view.gl_desc, &wishes_, out(chooser));
    }

    static vnr_auto_pick pick_of(const UniqueAuto& chooser) {
        vnr_auto_pick pick{};
        check(vnr_auto_get_pick(chooser.get(), &pick));
        return pick;
    }

    // Of the two stages of `spatial`, which compiles quickly.
    vnr_auto_desc wishes_{.budget_milliseconds = 1e6F,
                          .trial_milliseconds = 1e6F,
                          .color_only = true,
                          .either_stage = true,
                          .keep_precision = true,
                          .keep_fetch = true};
};

TEST_F(GlesAuto, TrialsLeaveEveryPictureAsItWasAndTheResultCanBeKept) {
    View plain;
    View view;
    check(plain.create());
    check(view.create());
    if (!view.has(VNR_GL_TIMERS)) {
        GTEST_SKIP() << "the driver has no timers";
    }
    UniqueAuto chooser;
    check(ask(view, chooser));
    for (int index = 0; index < 200 && !pick_of(chooser).is_final; ++index) {
        check(vnr_auto_prepare(chooser.get()));
        view.prepare(index);
        plain.prepare(index);
        view.frame.frame_number = index + 1;  // with no completed_frame, as GL allows
        check(vnr_gl_auto_record(chooser.get(), &view.frame, &view.gl_frame));
        check(view.record());
        check(plain.record());
        ASSERT_EQ(view.read(), plain.read()) << "frame " << index;
    }
    ASSERT_EQ(pick_of(chooser).state, VNR_AUTO_MEASURED) << pick_of(chooser).reason;

    const std::string saved = saved_text(chooser.get());
    check(ask(view, chooser));
    check(vnr_auto_load(chooser.get(), saved.data(), saved.size()));
    EXPECT_EQ(pick_of(chooser).state, VNR_AUTO_LOADED);
}

TEST_F(GlesAuto, ALesserDeviceGetsTheRulesPickAmongItsOwnForms) {
    View view;
    view.device_desc.disabled_features = VNR_GL_TIMERS | VNR_GL_GATHER | VNR_GL_COMPUTE;
    check(view.create_device());
    wishes_ = {.budget_milliseconds = 1e6F, .either_stage = true};
    UniqueAuto chooser;
    check(ask(view, chooser));
    EXPECT_EQ(pick_of(chooser).state, VNR_AUTO_RULES_ONLY);
    EXPECT_EQ(pick_of(chooser).choice.options.fetch, VNR_FETCH_PLAIN);
    // Two precisions of each, and `bilinear`.
    EXPECT_EQ(candidates(chooser.get()).size(), 7U);

    vnr_gl_device_abandon(view.device.get());
    EXPECT_NE(ask(view, chooser), VNR_OK);
}

}  // namespace
}  // namespace vernier::tests
