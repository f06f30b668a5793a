#include "fuzz/targets.hpp"

#include "game_file/game_file.hpp"
#include "support/files.hpp"

namespace riposte::fuzz {
namespace {

constexpr std::string_view part_mark = "\n~~~\n";
constexpr std::size_t most_parts = 100;

}  // namespace

std::vector<std::string_view> parts_of(std::string_view input) {
  std::vector<std::string_view> parts;
  while (parts.size() < most_parts) {
    const std::size_t end = input.find(part_mark);
    parts.push_back(input.substr(0, end));
    if (end == std::string_view::npos) break;
    input.remove_prefix(end + part_mark.size());
  }
  return parts;
}

std::string joined(const Inputs& parts) {
  std::string input;
  for (const std::string& part : parts) input.append(part).append(part_mark);
  return input.substr(0, input.size() - part_mark.size());
}

std::shared_ptr<const Game> game_for(std::string_view part) {
  const auto load = [](const char* file) { return load_game(test::source_file(file)).value(); };
  static const std::array<std::shared_ptr<const Game>, game_count> games{
      load("examples/moba/game.toml"), load("examples/raid/game.toml"),
      load("examples/brawler/game.toml"), load("examples/proving_ground/game.toml")};
  return games.at(part.size() % game_count);
}

}  // namespace riposte::fuzz
