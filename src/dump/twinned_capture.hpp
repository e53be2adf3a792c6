// What every backend's Capture does alike: it passes on the host's frames, and keeps a twin.
#pragma once

#include "dump/capture.hpp"

namespace vernier::dump {

// A Twin is made from the host's context, and fit() gives it that context's sizes.
template <typename Context, typename HostFrame, typename Twin>
class TwinnedCapture : public Capture {
public:
    explicit TwinnedCapture(Context& host) : host_(host) {}

    vnr_result record_host(const vnr_frame& frame, const void* host_frame) override {
        return host_.record(frame, *static_cast<const HostFrame*>(host_frame));
    }

    void prepare() override {
        if (!twin_) {
            twin_ = std::make_unique<Twin>(host_);
        }
    }

    void unprepare() override { twin_.reset(); }

    void resize() override {
        if (std::unique_ptr<Twin> twin = std::move(twin_)) {
            twin->fit(host_.device(), host_.setup());
            twin_ = std::move(twin);
        }
    }

protected:
    Context& host_;
    std::unique_ptr<Twin> twin_;
};

}  // namespace vernier::dump
