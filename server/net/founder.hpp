// Makes rooms: new ones, and those that the journal holds.
#pragma once

#include "control/desk.hpp"
#include "game_file/served_game.hpp"
#include "net/options.hpp"

namespace riposte {

/// A room that is ready to be hosted.
struct Charter {
  std::shared_ptr<Dossier> dossier;
  MakeDesk make_desk;  ///< Empty for one that cannot go on, whose results can still be read.
};

/// Any thread can call it.
class Founder {
 public:
  /// Borrows both. There may be no journal.
  Founder(const ServerOptions& options, journal::Journal* journal)
      : options_(options), journal_(journal) {}

  [[nodiscard]] tl::expected<Charter, Problem> found(const v1::CreateRoom& request, bool by_backend,
                                                     const ServedGame& game) const;
  /// Empty if the folder is not a room's at all.
  [[nodiscard]] std::optional<Charter> recover(const journal::fs::path& folder) const;

 private:
  [[nodiscard]] std::shared_ptr<Dossier> open_dossier(const journal::Header& header,
                                                      const std::string& instance,
                                                      std::shared_ptr<const Game> game,
                                                      std::uint64_t last_result) const;
  [[nodiscard]] Recording begin_recording(journal::Header header, const Dossier& dossier) const;
  [[nodiscard]] Charter archive(const journal::Header& header, const journal::fs::path& folder,
                                std::uint64_t last_result, std::string_view state) const;

  const ServerOptions& options_;
  journal::Journal* journal_;
};

}  // namespace riposte
