// Runs the built program as a user would, in a folder of its own.
#pragma once

#include <sys/wait.h>

#include <nlohmann/json.hpp>

#include "scratch.hpp"

namespace vernier::tests {

struct Outcome {
    int status;
    std::string output;
    std::string errors;
};

class ProgramTest : public testing::Test {
protected:
    Outcome run(const std::string& arguments, const std::string& environment = "") {
        const std::string command = "cd '" + folder_.path().string() + "' && " + environment +
                                    " '" VERNIER_PROGRAM "' " + arguments + " >stdout 2>stderr";
        const int status = std::system(command.c_str());
        return {WEXITSTATUS(status), contents_of(folder_ / "stdout"), contents_of(folder_ / "stderr")};
    }

    nlohmann::json report_of(const std::string& arguments) {
        const Outcome outcome = run(arguments + " --json");
        EXPECT_EQ(outcome.status, 0) << arguments;
        EXPECT_EQ(outcome.errors, "") << arguments;
        return nlohmann::json::parse(outcome.output);
    }

    void expect_refusal(const std::string& arguments, const std::string& message, const std::string& environment = "") {
        const Outcome outcome = run(arguments, environment);
        EXPECT_EQ(outcome.status, 2) << arguments;
        EXPECT_THAT(outcome.errors, testing::HasSubstr(message)) << arguments;
    }

    ScratchFolder folder_;
};

}  // namespace vernier::tests
