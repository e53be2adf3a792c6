#pragma once

#include <cstddef>
#include <string>

namespace vernier::tools {

// A progress bar on standard error, drawn only when that is a terminal, and erased at the end.
class Progress {
public:
    Progress(std::string label, size_t steps);
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void advance();

private:
    void draw() const;

    std::string label_;
    size_t steps_;
    size_t done_ = 0;
    bool visible_;
};

}  // namespace vernier::tools
