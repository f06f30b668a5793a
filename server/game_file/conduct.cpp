#include "game_file/conduct.hpp"

#include "config/fields.hpp"

namespace riposte {

void read(const Node& node, Conduct& conduct) {
  Fields fields(node, "conduct");
  fields.get("observe_only", conduct.observe_only);
  fields.get("half_life", conduct.half_life);
  fields.get("move_burst", conduct.move_burst);
  fields.get("hit_tolerance", conduct.hit_tolerance);
  fields.get("hit_window", conduct.hit_window);
  for (std::size_t i = 0; i < conduct.thresholds.size(); ++i)
    fields.get(name_of(static_cast<Alarm>(i)), conduct.thresholds.at(i));
  if (const auto weights = fields.find("weights")) {
    read_table(*weights, "weights", [&](Fields& keys) {
      for (std::size_t i = 0; i < offence_count; ++i)
        keys.get(name_of(static_cast<Offence>(i)), conduct.weights.at(i));
    });
  }
  fields.finish();
}

}  // namespace riposte
