// Writes what a room knows of a parcel as the messages that a backend reads.
#pragma once

#include "journal/entry.hpp"
#include "riposte/v1/results.pb.h"

namespace riposte {

void write_parcel(const journal::ParcelId& id, const std::string& player, v1::Parcel& out);
void write_parcel(const journal::Exported& exported, v1::Parcel& out);
void write_verdict(const journal::Imported& imported, v1::ParcelVerdict& out);

}  // namespace riposte
