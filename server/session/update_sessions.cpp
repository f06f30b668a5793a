#include "session/update_sessions.hpp"

namespace riposte {
namespace {

constexpr std::size_t sends_in_run = 1024;
constexpr std::size_t bytes_in_run = std::size_t{1} << 20U;

/// Updates the first few, and gives how many. All are made before any is sent, since the kernel's
/// work would push the snapshot out of the caches.
std::size_t update_run(std::span<Session* const> sessions, const UpdateContext& context) {
  static thread_local std::string bytes;
  static thread_local std::vector<std::pair<Transport*, std::size_t>> sends;
  static thread_local WorkingSet next;
  bytes.clear();
  sends.clear();
  std::size_t done = 0;
  for (; done < std::min(sessions.size(), sends_in_run) && bytes.size() < bytes_in_run; ++done) {
    next.clear();
    if (done + 1 < sessions.size()) sessions[done + 1]->list_memory(next);
    if (done + 2 < sessions.size()) sessions[done + 2]->list_heads(next);
    if (done + 3 < sessions.size()) next.add(sessions[done + 3]);
    Session& session = *sessions[done];
    const std::size_t start = bytes.size();
    session.update(context, bytes, next);
    if (bytes.size() > start)
      sends.emplace_back(&session.client()->transport(), bytes.size() - start);
  }
  std::string_view rest = bytes;
  for (std::size_t i = 0; i < sends.size(); ++i) {
    if (i + 1 < sends.size()) sends[i + 1].first->prefetch_head();
    sends[i].first->send(rest.substr(0, sends[i].second));
    rest.remove_prefix(sends[i].second);
  }
  return done;
}

}  // namespace

void load_for_updates(const TickSnapshot& snapshot, std::size_t sessions) {
  if (sessions < 64 || snapshot.entities().ids().size() > 8 * sessions) return;
  static thread_local WorkingSet columns;
  columns.clear();
  snapshot.list_memory(columns);
  columns.load();
}

void update_sessions(std::span<Session* const> sessions, const UpdateContext& context) {
  while (!sessions.empty()) sessions = sessions.subspan(update_run(sessions, context));
}

}  // namespace riposte
