// What the five functions of the API reach: one of the game's contexts, of any effect.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "present/failure.hpp"
#include "vendor/ffx/abi.hpp"

namespace vernier::ffx {

struct Version {
    uint64_t id = 0;
    const char* name = nullptr;
    const vnr_upscaler* upscaler = nullptr;  // of the upscale effect
};

// Where a context's errors and warnings go: to the game's listener, or else to standard error.
class Voice {
public:
    // A mistake is made on every frame, so each is told once.
    void say(Severity severity, const std::string& message);
    void set_listener(Listener listener, uint32_t level);

private:
    std::mutex mutex_;
    Listener listener_ = nullptr;
    uint32_t level_ = Listen::kWarnings;
    std::vector<std::string> said_;
};

class Effect {
public:
    Effect(const Version& version, const Allocator* allocator);
    Effect(const Effect&) = delete;
    Effect& operator=(const Effect&) = delete;
    virtual ~Effect() = default;

    virtual Code init(const Header& desc) = 0;
    virtual Code configure(const Header& desc) = 0;
    virtual Code query(Header& desc) = 0;
    virtual Code dispatch(const Header& desc) = 0;

    [[nodiscard]] const Version& version() const { return version_; }
    // Its functions are null if the game has none.
    [[nodiscard]] const Allocator& allocator() const { return allocator_; }
    Voice& voice() { return voice_; }
    // Tells the game of a failure of the library's, and gives the code that AMD's would.
    Code answer(vnr_result result);
    // The same for work with the presenter's objects, which throw.
    template <typename Work>
    Code attempt(const Work& work) {
        const std::optional<present::Failure> failure = present::failure_of(work);
        return failure ? answer(vnr_set_error(failure->result, failure->what())) : Code::kOk;
    }

protected:
    // With the game's allocator, and a log that passes warnings on.
    vnr_callbacks callbacks();

private:
    Version version_;
    Allocator allocator_{};
    Voice voice_;
};

// From the flags that both effects are created with.
vnr_conventions input_conventions(uint32_t flags);

// AMD's library takes any jitter, and a picture that is a little out is better than none.
vnr_vec2 usable_jitter(vnr_vec2 jitter, Voice& voice);

template <typename Value>
void give(Value* place, const Value& value) {
    if (place != nullptr) {
        *place = value;
    }
}

}  // namespace vernier::ffx
