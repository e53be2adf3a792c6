// The functions of <vernier/auto.h> that name no graphics API.
#include "control/auto/chooser.hpp"
#include "core/pass_list/list_setup.hpp"

using namespace vernier;

namespace {

class ListChecker final : public choosing::FormChecker {
public:
    explicit ListChecker(const vnr_list_desc& list_desc) : list_desc_(list_desc) {}

    vnr_result check(const vnr_context_desc& desc, Setup& setup) const override {
        pass_list::ListSetup list;
        VNR_TRY(list.init(desc, list_desc_));
        setup = list.core;
        return VNR_OK;
    }

private:
    const vnr_list_desc& list_desc_;
};

}  // namespace

void vnr_auto_destroy(vnr_auto* chooser) {
    if (chooser != nullptr) {
        destroy_object(chooser->callbacks, chooser);
    }
}

vnr_result vnr_auto_get_pick(const vnr_auto* chooser, vnr_auto_pick* pick) {
    VNR_TRY(require(chooser, "chooser"));
    VNR_TRY(report(chooser->callbacks, require(pick, "pick")));
    *pick = chooser->pick();
    return VNR_OK;
}

bool vnr_auto_candidate_at(const vnr_auto* chooser, uint32_t index, vnr_auto_candidate* candidate) {
    if (chooser == nullptr || candidate == nullptr || index >= chooser->candidates().size()) {
        return false;
    }
    *candidate = chooser->candidates()[index];
    return true;
}

vnr_result vnr_list_auto_pick(const char* gpu_name, const vnr_context_desc* desc, const vnr_list_desc* list_desc,
                              const vnr_auto_desc* auto_desc, vnr_auto_pick* pick) {
    const vnr_list_desc given = list_desc == nullptr ? vnr_list_desc{} : *list_desc;
    const auto choose = [&] {
        VNR_TRY(require(gpu_name, "gpu_name"));
        VNR_TRY(require(pick, "pick"));
        if (given.product != VNR_PRODUCT_PICTURE) {
            return fail(VNR_ERROR_VALUE, "product must be VNR_PRODUCT_PICTURE: only upscalers are chosen among.");
        }
        choosing::Candidates candidates;
        VNR_TRY(candidates.init(gpu_name, desc, auto_desc, ListChecker(given)));
        *pick = candidates.pick(candidates.by_rules(), VNR_AUTO_RULES_ONLY, choosing::kByRules);
        return VNR_OK;
    };
    return report(given.callbacks, choose());
}

vnr_result vnr_auto_prepare(vnr_auto* chooser) {
    VNR_TRY(require(chooser, "chooser"));
    return report(chooser->callbacks, chooser->prepare());
}

vnr_result vnr_auto_save(const vnr_auto* chooser, char text[VNR_AUTO_SAVED_BYTES]) {
    VNR_TRY(require(chooser, "chooser"));
    VNR_TRY(report(chooser->callbacks, require(text, "text")));
    return chooser->save(std::span<char, VNR_AUTO_SAVED_BYTES>(text, VNR_AUTO_SAVED_BYTES));
}

vnr_result vnr_auto_load(vnr_auto* chooser, const char* text, size_t size) {
    VNR_TRY(require(chooser, "chooser"));
    VNR_TRY(report(chooser->callbacks, size == 0 ? VNR_OK : require(text, "text")));
    return report(chooser->callbacks, chooser->load({text, size}));
}
