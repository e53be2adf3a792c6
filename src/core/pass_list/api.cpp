// The C functions of <vernier/pass_list.h>.
#include "core/entry_points.hpp"
#include "core/pass_list/list_context.hpp"

using namespace vernier;
using pass_list::Context;

vnr_result vnr_list_context_create(const vnr_context_desc* desc, const vnr_list_desc* list_desc,
                                   vnr_context** context) {
    const vnr_list_desc given = list_desc == nullptr ? vnr_list_desc{} : *list_desc;
    const auto create = [&] {
        VNR_TRY(check_callbacks(given.callbacks));
        VNR_TRY(require(desc, "desc"));
        VNR_TRY(require(context, "context"));
        pass_list::ListSetup setup;
        VNR_TRY(setup.init(*desc, given));
        return create_and_init<Context>(given.callbacks, *context, given.callbacks, setup);
    };
    return report(given.callbacks, create());
}

vnr_result vnr_list_context_resources(const vnr_context* context, vnr_list_resources* resources) {
    return with<const Context>(context, "context", [&](const Context& own) {
        VNR_TRY(require(resources, "resources"));
        *resources = own.resources();
        return VNR_OK;
    });
}

vnr_result vnr_list_record(vnr_context* context, const vnr_frame* frame, const vnr_list_frame* list_frame,
                           vnr_pass_list* list) {
    return with<Context>(context, "context", [&](Context& own) {
        VNR_TRY(require(frame, "frame"));
        VNR_TRY(require(list_frame, "list_frame"));
        VNR_TRY(require(list, "list"));
        return own.record(*frame, *list_frame, *list);
    });
}

vnr_result vnr_list_steady_frame(vnr_context* context, const vnr_steady_frame* frame, vnr_pass_list* list) {
    return with<Context>(context, "context", [&](Context& own) {
        VNR_TRY(require(list, "list"));
        return own.list_steady_frame(frame == nullptr ? vnr_steady_frame{} : *frame, *list);
    });
}
