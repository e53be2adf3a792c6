// The entry points of vernier/dump.h, and the tap behind them, which starts a context's dumps and reports their ends.
#include <cstdio>
#include <cstdlib>

#include "core/error.hpp"
#include "core/handles.hpp"
#include "core/tap.hpp"
#include "dump/run.hpp"
#include "dump/trigger.hpp"
#include "dump/utf8.hpp"
#include "vernier/dump.h"

namespace vernier::dump {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDefaultFolder = "vernier-dump";
constexpr uint32_t kDefaultFrameCount = 30;
constexpr uint32_t kDefaultMemoryMib = 4096;  // A dump takes no more than its frames need.

// Windows has only its wide variables in Unicode.
fs::path trigger_in_environment() {
#ifdef _WIN32
    const wchar_t* value = _wgetenv(L"VERNIER_DUMP_TRIGGER");
#else
    const char* value = std::getenv("VERNIER_DUMP_TRIGGER");
#endif
    return value == nullptr ? fs::path() : value;
}

using MakeCapture = std::unique_ptr<Capture> (*)(vnr_context& context);

// Throws for a context that cannot be dumped.
MakeCapture capture_for(const vnr_context& context) {
    if (context.core_setup().interpolates()) {
        throw Failure(VNR_ERROR_UNSUPPORTED,
                      "A context with desc.interpolation cannot be dumped; dump the one that upscales.");
    }
    if (context.core_setup().technique().product == Product::kPicture) {
#ifdef VNR_DUMP_VULKAN
        if (context.backend == Backend::kVulkan) {
            return capture_vulkan;
        }
#endif
#ifdef VNR_DUMP_GLES
        if (context.backend == Backend::kGles) {
            return capture_gl;
        }
#endif
    }
    throw Failure(VNR_ERROR_UNSUPPORTED, "Only a context that upscales on Vulkan or OpenGL can be dumped.");
}

class Dumper final : public Tap {
public:
    static Dumper& of(vnr_context& context) {
        if (context.tap == nullptr) {
            context.tap = new Dumper(context);
        }
        return static_cast<Dumper&>(*context.tap);
    }

    void start(const vnr_dump_desc& desc) {
        must(check_reserved(desc, "vnr_dump_desc"));
        if (desc.frame_count > VNR_DUMP_MAX_FRAMES) {
            must(fail(VNR_ERROR_VALUE, "frame_count is %u, more than %d.", desc.frame_count, VNR_DUMP_MAX_FRAMES));
        }
        if (desc.folder != nullptr && *desc.folder == 0) {
            throw Failure(VNR_ERROR_VALUE, "folder is empty; null means the default.");
        }
        notice_end();
        if (run_) {
            throw Failure(VNR_ERROR_NOT_READY, "The context's last dump is still running.");
        }
        capture_->prepare();
        try {
            const fs::path folder = claim_folder(from_utf8(desc.folder == nullptr ? kDefaultFolder : desc.folder));
            begin({folder, true, desc.frame_count, desc.memory_mib}, false);
        } catch (...) {
            unprepare_unless_watching();
            throw;
        }
    }

    void watch(const fs::path& file) {
        capture_->prepare();
        trigger_ = Trigger::of(file, requests_seen_);
    }

    void finish() {
        if (run_) {
            run_->finish();
            notice_end();
        }
    }

    vnr_dump_status status() {
        notice_end();
        if (run_) {
            state_ = run_->state();
        }
        folder_ = to_utf8(state_.folder);
        return {.running = run_ != nullptr,
                .frames_written = static_cast<uint32_t>(state_.frames_written),
                .folder = folder_.c_str(),
                .result = state_.failure ? state_.failure->result : VNR_OK,
                .message = state_.failure ? state_.failure->what() : ""};
    }

    vnr_result record(const vnr_frame& frame, const void* backend_frame) noexcept override {
        if (run_ || is_triggered()) {
            quietly([this] {
                notice_end();
                if (!run_ && is_triggered()) {
                    obey_trigger();
                }
            });
        }
        return run_ ? run_->record(frame, backend_frame) : capture_->record_host(frame, backend_frame);
    }

    void resized() noexcept override {
        quietly([this] { cut_short(VNR_ERROR_SIZE, "The context was resized."); });
        unprepare_unless_watching();
        quietly([this] { capture_->resize(); });
    }

    void release() noexcept override {
        quietly([this] { cut_short(VNR_ERROR_NOT_READY, "The context was destroyed."); });
        delete this;
    }

private:
    explicit Dumper(vnr_context& context) : context_(context), capture_(capture_for(context)(context)) {}
    ~Dumper() = default;

    [[nodiscard]] bool is_triggered() const { return trigger_ && trigger_->request_count() != requests_seen_; }

    void obey_trigger() {
        const Trigger::Request request = trigger_->take_request(requests_seen_);
        if (request.failure) {
            throw Failure(*request.failure);
        }
        capture_->prepare();  // Only if a resize lost the twin.
        begin({trigger_->file().parent_path() / kDefaultFolder, false, request.frame_count}, true);
    }

    void begin(Run::Wishes wishes, bool triggered) {
        wishes.frame_count = wishes.frame_count == 0 ? kDefaultFrameCount : wishes.frame_count;
        wishes.memory_mib = wishes.memory_mib == 0 ? kDefaultMemoryMib : wishes.memory_mib;
        run_ = std::make_unique<Run>(*capture_, context_.core_setup(), wishes);
        triggered_ = triggered;
    }

    void unprepare_unless_watching() {
        if (!trigger_) {
            capture_->unprepare();
        }
    }

    void cut_short(vnr_result result, const char* why) {
        if (run_ && run_->takes_frames()) {
            run_->stop({result, why});
        }
        finish();
    }

    void notice_end() {
        if (!run_ || !run_->state().ended) {
            return;
        }
        state_ = run_->state();
        run_.reset();
        unprepare_unless_watching();
        const std::string frames = std::to_string(state_.frames_written) + " frames";
        const std::string where = state_.folder.empty() ? "" : " in " + to_utf8(state_.folder);
        if (state_.failure) {
            tell(state_.failure->result, "The dump" + where + " ends after " + frames + ". " + state_.failure->what(),
                 triggered_);
        } else if (triggered_) {
            tell(VNR_OK, "The dump" + where + " has " + frames + ".", true);
        }
    }

    // Whoever makes a trigger file is outside the program, and may not see its log.
    void tell(vnr_result result, const std::string& message, bool on_stderr) const {
        if (result != VNR_OK && context_.callbacks.log != nullptr) {
            context_.callbacks.log(context_.callbacks.user, result, message.c_str());
        }
        if (on_stderr) {
            std::fprintf(stderr, "Vernier: %s\n", message.c_str());
        }
    }

    // For work inside a call of the core's, whose result is not about the dump.
    template <typename Work>
    void quietly(const Work& work) {
        if (const std::optional<Failure> failure = failure_of(work)) {
            failure_of([&] { tell(failure->result, std::string("No dump: ") + failure->what(), trigger_ != nullptr); });
        }
    }

    vnr_context& context_;
    std::unique_ptr<Capture> capture_;
    std::shared_ptr<Trigger> trigger_;
    uint64_t requests_seen_ = 0;
    std::unique_ptr<Run> run_;
    bool triggered_ = false;
    Writer::State state_;
    std::string folder_;
};

template <typename Work>
vnr_result on_context(vnr_context* context, const Work& work) {
    VNR_TRY(require(context, "context"));
    const std::optional<Failure> failure = failure_of(work);
    return failure ? report(context->callbacks, fail(failure->result, "%s", failure->what())) : VNR_OK;
}

}  // namespace
}  // namespace vernier::dump

using namespace vernier;
using namespace vernier::dump;

vnr_result vnr_dump_start(vnr_context* context, const vnr_dump_desc* desc) {
    return on_context(context, [&] { Dumper::of(*context).start(desc == nullptr ? vnr_dump_desc{} : *desc); });
}

vnr_result vnr_dump_watch(vnr_context* context, const char* trigger) {
    return on_context(context, [&] {
        capture_for(*context);  // So that the mistake shows before anyone names a trigger.
        if (const fs::path file = trigger == nullptr ? trigger_in_environment() : from_utf8(trigger); !file.empty()) {
            Dumper::of(*context).watch(file);
        }
    });
}

vnr_result vnr_dump_finish(vnr_context* context) {
    vnr_dump_status status{};
    VNR_TRY(on_context(context, [&] {
        Dumper& dumper = Dumper::of(*context);
        dumper.finish();
        status = dumper.status();
    }));
    // The log has heard it already.
    return status.result == VNR_OK ? VNR_OK : fail(status.result, "%s", status.message);
}

vnr_result vnr_dump_get_status(vnr_context* context, vnr_dump_status* status) {
    return on_context(context, [&] {
        must(require(status, "status"));
        *status = Dumper::of(*context).status();
    });
}
