#include "storage/state_hash.hpp"

#include "base/prefetch.hpp"
#include "storage/digest.hpp"
#include "storage/state_fields.hpp"
#include "storage/world_fields.hpp"

namespace riposte::storage {
namespace {

/// An entity's digest holds its slot, so the order in which entities are added up tells nothing.
std::uint64_t term_of(std::uint64_t entity_digest) { return scramble(entity_digest); }

/// Sums the digests of the fields that it visits.
struct DigestSum {
  template <auto member>
  [[gnu::always_inline]] void operator()(Member<member> /*field*/, const auto& value) {
    total += digester.of_member<member>(value);
  }

  const Digester& digester;
  std::uint64_t total = 0;
};

void prefetch_lists(const Caster& caster) {
  prefetch(caster.skills);
  prefetch(caster.cast.timing.windows);
}
void prefetch_lists(const std::vector<StatusInstance>& statuses) { prefetch(statuses); }
void prefetch_lists(const Details& /*details*/) {}

}  // namespace

std::uint64_t hash_of(const WorldRecord& world, const Dictionary& dictionary) {
  const Digester digester(dictionary);
  std::uint64_t sum = digester.of(world.globals);
  for (const EntityRecord& entity : world.entities) sum += term_of(digester.of(entity));
  return scramble(sum);
}

std::uint64_t StateHasher::hash(const State& state, const Dictionary& dictionary) {
  const std::scoped_lock lock(mutex_);
  const Digester digester(dictionary);
  const Entities& entities = state.entities;
  const auto refresh = [&](std::vector<Known>& known, const auto& pool, const auto& visit_pool) {
    const std::span<const std::uint64_t> revisions = pool.revisions();
    known.resize(revisions.size());
    Slot* last = edited_.reset(revisions.size());
    for (Slot slot = 0; slot < revisions.size(); ++slot) {
      *last = slot;
      last += static_cast<int>(known[slot].revision != revisions[slot]);
    }
    edited_.keep_until(last);
    for (std::size_t i = 0; i < edited_.size(); ++i) {
      if (const std::size_t ahead = i + 8; ahead < edited_.size()) {
        pool.prefetch(edited_[ahead]);
        prefetch_line(&entities[edited_[ahead]]);
        prefetch_lists(pool[edited_[i + 4]]);
      }
      const Entity& entity = entities[edited_[i]];
      DigestSum sum{digester};  // NOLINT(misc-const-correctness): the visit adds to it
      if (entity.id != EntityId::none) visit_pool(entity, entities, sum);
      known[entity.slot] = {revisions[entity.slot], sum.total};
    }
  };
  refresh(casters_, entities.casters, visit_caster<DigestSum&>);
  refresh(statuses_, entities.statuses, visit_statuses<DigestSum&>);
  refresh(details_, entities.details, visit_details<DigestSum&>);

  DigestSum globals{digester};
  visit_globals(state, globals);
  std::uint64_t total = globals.total;
  for (const Entity& entity : entities.slots()) {
    if (entity.id == EntityId::none) continue;
    const Slot slot = entity.slot;
    DigestSum sum{digester, casters_[slot].digest + statuses_[slot].digest + details_[slot].digest};
    visit_columns(entity, entities, sum);
    total += term_of(sum.total);
  }
  return scramble(total);
}

}  // namespace riposte::storage
