// The entities that commands have shown to a team or to everyone, and until when.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "riposte/game.hpp"

namespace riposte {

struct Revealed {
  EntityId entity{};
  TeamId team{};  ///< None for everyone.
  Tick ends;      ///< The first tick after which it is hidden again.

  bool operator==(const Revealed&) const = default;
};

class Reveals {
 public:
  [[nodiscard]] std::size_t size() const { return ends_.size(); }

  void add(const Revealed& shown) { ends_[{shown.team, shown.entity}] = shown.ends; }
  void remove(EntityId entity, TeamId team) { ends_.erase({team, entity}); }
  void end_tick(Tick now) {
    std::erase_if(ends_, [&](const auto& shown) { return shown.second <= now; });
  }

  [[nodiscard]] bool shows(EntityId entity, TeamId to) const {
    return ends_.contains({TeamId::none, entity}) || ends_.contains({to, entity});
  }
  /// It may visit an entity twice, or one that has left.
  void for_each_shown(TeamId to, const auto& visit) const {
    for (const TeamId team : {TeamId::none, to}) {
      for (auto shown = ends_.lower_bound({team, EntityId::none});
           shown != ends_.end() && shown->first.first == team; ++shown)
        visit(shown->first.second);
    }
  }
  [[nodiscard]] std::vector<Revealed> list() const {
    std::vector<Revealed> all;
    all.reserve(size());
    for (const auto& [key, ends] : ends_) all.push_back({key.second, key.first, ends});
    return all;
  }

 private:
  std::map<std::pair<TeamId, EntityId>, Tick> ends_;
};

}  // namespace riposte
