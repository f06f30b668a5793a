// Collects flaws, so that a check can report all of them at once.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "riposte/geometry.hpp"

namespace riposte {

class Flaws {
 public:
  void add(std::string field, std::string problem) {
    found_.push_back({std::move(field), std::move(problem)});
  }

  /// Adds the flaws of a part, under the part's name.
  void add(const std::string& part, const std::vector<Flaw>& flaws) {
    for (const Flaw& flaw : flaws) add(part + "." + flaw.field, flaw.problem);
  }

  void require(bool holds, std::string field, std::string problem) {
    if (!holds) add(std::move(field), std::move(problem));
  }

  void require_in_world(std::string field, Position at) {
    require(in_world(at), std::move(field), "must lie within 1,000 km of the origin");
  }

  [[nodiscard]] bool none() const { return found_.empty(); }
  std::vector<Flaw> take() { return std::move(found_); }

 private:
  std::vector<Flaw> found_;
};

}  // namespace riposte
