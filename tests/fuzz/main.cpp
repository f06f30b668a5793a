// libFuzzer's entry points: riposte-fuzz --target=NAME [its flags] CORPUS_FOLDER or FILE
#include <google/protobuf/stubs/logging.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <span>

#include "fuzz/targets.hpp"

namespace {

riposte::fuzz::Target& chosen() {
  static riposte::fuzz::Target target;
  return target;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming,readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  google::protobuf::SetLogHandler(nullptr);
  const std::span arguments(*argv, static_cast<std::size_t>(*argc));
  for (const riposte::fuzz::Target& target : riposte::fuzz::all_targets()) {
    if (arguments.size() == 1) std::cout << target.name << '\n' << std::flush;
    if (arguments.size() > 1 && arguments[1] == "--target=" + std::string(target.name))
      chosen() = target;
  }
  if (chosen().run == nullptr) std::_Exit(arguments.size() == 1 ? 0 : 2);
  if (const std::filesystem::path corpus = arguments.back(); is_directory(corpus)) {
    for (int number = 0; const std::string& seed : chosen().seeds())
      std::ofstream(corpus / ("seed-" + std::to_string(++number))) << seed;
  }
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  chosen().run({data, size});
  return 0;
}
