// The C functions of present.h.
#include "present/presenter.hpp"

struct vnr_presenter : vernier::present::Presenter {
    vnr_presenter(const vnr_presenter_desc& desc, vernier::UniqueDevice device)
        : Presenter(desc, std::move(device)), callbacks(desc.device->callbacks) {}

    vnr_callbacks callbacks;
};

namespace vernier::present {
namespace {

template <typename Work>
vnr_result guarded(const vnr_callbacks& callbacks, const Work& work) {
    const std::optional<Failure> failure = failure_of(work);
    if (!failure) {
        return VNR_OK;
    }
    if (callbacks.log != nullptr && !failure->is_logged) {
        callbacks.log(callbacks.user, failure->result, failure->what());
    }
    return vnr_set_error(failure->result, failure->what());
}

template <typename Work>
vnr_result with(const vnr_presenter* presenter, const Work& work) {
    return guarded(presenter != nullptr ? presenter->callbacks : vnr_callbacks{}, [&] {
        require(presenter, "presenter");
        work();
    });
}

}  // namespace
}  // namespace vernier::present

using namespace vernier::present;

vnr_result vnr_presenter_create(const vnr_presenter_desc* desc, vnr_presenter** presenter) {
    return guarded(desc != nullptr && desc->device != nullptr ? desc->device->callbacks : vnr_callbacks{}, [&] {
        require(checked(desc, "desc").device, "desc->device");
        require(desc->context, "desc->context");
        require(presenter, "presenter");
        vernier::UniqueDevice device;
        must(vnr_vk_device_create(desc->device, vernier::out(device)));
        *presenter = new vnr_presenter(*desc, std::move(device));
    });
}

void vnr_presenter_destroy(vnr_presenter* presenter) { delete presenter; }

vnr_result vnr_presenter_set_swapchain(vnr_presenter* presenter, const vnr_presenter_swapchain* swapchain) {
    return with(presenter, [&] { presenter->set_swapchain(swapchain); });
}

vnr_result vnr_presenter_configure(vnr_presenter* presenter, const vnr_pacer_desc* pacing) {
    return with(presenter, [&] { presenter->configure(checked(pacing, "pacing")); });
}

vnr_result vnr_presenter_present(vnr_presenter* presenter, const vnr_presenter_frame* frame,
                                 VkResult* swapchain_result) {
    const vnr_result result = with(presenter, [&] { presenter->present(checked(frame, "frame")); });
    if (presenter != nullptr && swapchain_result != nullptr) {
        *swapchain_result = presenter->status().swapchain_result;
    }
    return result;
}

void vnr_presenter_yield(vnr_presenter* presenter) {
    if (presenter != nullptr) {
        presenter->yield();
    }
}

vnr_result vnr_presenter_flush(vnr_presenter* presenter) {
    return with(presenter, [&] { presenter->flush(); });
}

vnr_result vnr_presenter_get_status(const vnr_presenter* presenter, vnr_presenter_status* status) {
    return with(presenter, [&] {
        require(status, "status");
        *status = presenter->status();
    });
}
