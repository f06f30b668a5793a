#include "results/parcels.hpp"

#include "text/text.hpp"

namespace riposte {

void write_parcel(const journal::ParcelId& id, const std::string& player, v1::Parcel& out) {
  out.set_character(id.character);
  out.set_generation(id.generation);
  out.set_player(player);
}

void write_parcel(const journal::Exported& exported, v1::Parcel& out) {
  write_parcel(exported.id, exported.player, out);
  out.set_to(exported.to);
  out.set_data(exported.parcel);
}

void write_verdict(const journal::Imported& imported, v1::ParcelVerdict& out) {
  out.set_character(imported.id.character);
  out.set_generation(imported.id.generation);
  out.set_player(imported.player);
  if (const auto verdict = static_cast<std::size_t>(imported.verdict);
      verdict < journal::parcel_verdict_names.size())
    out.set_verdict(std::string(journal::parcel_verdict_names.at(verdict)));
  out.set_reason(printable(imported.reason));
  for (const std::string& note : imported.notes) out.add_notes(printable(note));
}

}  // namespace riposte
