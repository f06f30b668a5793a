// Runs each target on its seeds, and on the inputs with which a fuzzer once broke it.
#include <gtest/gtest.h>

#include "fuzz/targets.hpp"
#include "support/files.hpp"

namespace riposte::fuzz {
namespace {

class FuzzTarget : public ::testing::TestWithParam<std::size_t> {};

TEST_P(FuzzTarget, SurvivesItsSeedsAndFindings) {
  const Target target = all_targets().at(GetParam());
  Inputs inputs = target.seeds();
  ASSERT_FALSE(inputs.empty());
  for (const auto& file :
       std::filesystem::directory_iterator(test::source_file("tests/data/fuzz"))) {
    if (file.path().filename().string().starts_with(target.name))
      inputs.push_back(test::contents_of(file));
  }
  EXPECT_EXIT(
      {
        for (const std::string& input : inputs) target.run(input);
        std::_Exit(0);
      },
      ::testing::ExitedWithCode(0), "");
}

INSTANTIATE_TEST_SUITE_P(Each, FuzzTarget, ::testing::Range<std::size_t>(0, all_targets().size()),
                         [](const auto& test) {
                           return std::string(all_targets().at(test.param).name);
                         });

}  // namespace
}  // namespace riposte::fuzz
