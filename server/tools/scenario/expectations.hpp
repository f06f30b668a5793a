// What a scenario expects: of its events, and of an entity at one time.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/scenario/context.hpp"
#include "tools/wording.hpp"

namespace riposte::scenario {

struct Failure {
  Place place;
  std::string expected;
  std::string actual;
};

/// An event or a part of one, as the words by which a scenario matches it.
using Facts = std::map<std::string, std::string>;

struct EventExpectation {
  Place place;
  std::string kind;  ///< Its fact is the entity that the event is about.
  Facts facts;
  Tick from;
  Tick to{INT64_MAX};
  int count = 1;
};

struct StateExpectation {
  Place place;
  EntityId entity{};         ///< None for the room.
  std::optional<Tick> time;  ///< The end if empty.
  std::string expected;
  /// Gives what it found instead, if the expectation fails.
  std::function<std::optional<std::string>(const World&, const EntityView&)> mismatch;
};

struct Expectations {
  std::vector<EventExpectation> events;
  std::vector<StateExpectation> states;
};

/// Borrows the wording.
Expectations read_expectations(Fields& fields, Context& context, const Wording& say);

std::optional<Failure> try_state(const StateExpectation& expectation, const World& world,
                                 const Wording& say);

/// A refusal or a script's failure that nothing expects is a failure too.
std::vector<Failure> try_events(const std::vector<EventExpectation>& expectations,
                                const Timeline& timeline, const Context& context,
                                const Wording& say);

}  // namespace riposte::scenario
