// What `vernier check` concludes. docs/check.md lists the causes.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vernier::tools::checker {

// A place in a frame, in render pixels, that agrees with an explanation or does not.
struct Mark {
    float x = 0;
    float y = 0;
    bool agrees = false;
};

// One frame with marks on it.
struct Figure {
    std::string caption;
    size_t frame = 0;
    std::vector<Mark> marks;
};

struct Finding {
    std::string cause;  // Scripts rely on these names.
    std::string seen;
    std::string change;
    std::vector<Figure> figures;
};

// A subject in which nothing is wrong, or of which the sequence cannot tell, and why.
struct Note {
    std::string subject;
    std::string reason;
};

// The explanations of one subject that fit best, with the share of the patches that each explains.
struct Ranking {
    struct Entry {
        std::string name;
        double explained = 0;
        bool chosen = false;
    };
    std::string subject;
    std::vector<Entry> entries;  // The first is "as declared".
};

struct Report {
    std::vector<Finding> findings;
    std::vector<Note> passed;
    std::vector<Note> undecided;
    std::vector<Ranking> rankings;

    [[nodiscard]] bool found(std::string_view cause) const {
        return std::ranges::find(findings, cause, &Finding::cause) != findings.end();
    }
};

}  // namespace vernier::tools::checker
