// The command line of `riposte map import`.
#pragma once

#include <charconv>

#include "config/command_line.hpp"
#include "tools/map/import.hpp"

namespace riposte {

class MapCommand {
 public:
  explicit MapCommand(CLI::App& parent) {
    CLI::App& app = *parent.add_subcommand("map", "Make a map from a level")
                         ->require_subcommand(1)
                         ->add_subcommand("import", "Make a map from a level");
    app.add_option("FILE", file_, "OBJ, glTF, GLB, Tiled's TMX, or a 16-bit PNG, R16 or RAW")
        ->required();
    app.add_option("-o,--output", output_, "The map to write")->type_name("MAP")->required();
    app.add_option("--svg", drawing_, "Draw the map there too")->type_name("FILE");
    app.add_option("--up", up_, "The file's axis that points up")
        ->transform(CLI::IsMember({"y", "z"}, CLI::ignore_case));
    app.add_option("--scale", options_.scale, "Metres for each unit or pixel of the file")
        ->check(CLI::Range(1e-6, 1e6).description(""));
    CLI::Option* navmesh =
        app.add_flag("--navmesh", options_.navmesh, "The file is a mesh that is already baked");
    add_length(app, "--radius", options_.radius, 0, 100, "What its baker took off the borders")
        ->needs(navmesh);
    add_length(app, "--step", options_.step, 0.05, 10, "The most that a walker steps up or down")
        ->default_str("0.5");
    app.add_option("--slope", options_.slope, "The steepest floor, in degrees")
        ->check(CLI::Range(0.0, 75.0).description(""));
    add_length(app, "--cell", options_.cell, 0.02, 2,
               "The bake's precision; 0.1, or more if large");
    add_length(app, "--height", options_.height, 0.001, 10'000,
               "Of a heightmap's white (100), or of a Tiled map's walls (3)");
    app.add_option("--layer", options_.layers, "A layer or group of a Tiled map that holds walls")
        ->type_name("NAME")
        ->allow_extra_args(false)
        ->default_str("");
    app.add_option_function<std::vector<std::string>>(
           "--spawn", [this](const auto& points) { read_spawns(points); },
           "Report this point if it is off the ground")
        ->type_name("X,Y,Z")
        ->allow_extra_args(false)
        ->default_str("");
  }

  int run() {
    options_.file = file_;
    options_.z_up = up_ == "z";
    return maps::run_import(options_, output_, drawing_);
  }

 private:
  static CLI::Option* add_length(CLI::App& app, const std::string& flag, auto& length, double least,
                                 double most, const std::string& help) {
    return app
        .add_option_function<double>(
            flag, [&length](double value) { length = metres(value); }, help)
        ->check(CLI::Range(least, most).description("METRES"));
  }

  void read_spawns(const std::vector<std::string>& points) {
    for (const std::string& text : points) {
      const std::vector<std::string> parts = CLI::detail::split(text, ',');
      const auto part = [&](std::size_t i) {
        const std::string number = parts.size() == 3 ? CLI::detail::trim_copy(parts[i]) : "";
        const char* end = number.data() + number.size();
        double value = NAN;
        if (std::from_chars(number.data(), end, value).ptr == end && std::abs(value) < 1e6)
          return metres(value);
        throw CLI::ValidationError("--spawn", "must be X,Y,Z in metres, not " + in_quotes(text));
      };
      options_.spawns.push_back({part(0), part(1), part(2)});
    }
  }

  maps::ImportOptions options_;
  std::string file_;
  std::string output_;
  std::string drawing_;
  std::string up_ = "y";
};

}  // namespace riposte
