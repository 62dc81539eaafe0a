#pragma once

#include "io/text.hpp"
#include "tests/support/process.hpp"

#include <gmock/gmock.h>

namespace raydepth::test {

inline Words words(std::string_view line) {
    const std::vector<std::string_view> parts = io::split(line, " ");
    return {parts.begin(), parts.end()};
}

/// The real executable, with no display, in a folder of its own.
class CommandTest : public testing::Test {
protected:
    Finished succeed(const std::string& line) {
        Finished finished = run_raydepth(words(line), folder);
        EXPECT_EQ(finished.status, 0) << line << "\n" << finished.err;
        return finished;
    }

    Scratch folder;
};

} // namespace raydepth::test
