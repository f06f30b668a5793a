#include "app/view.hpp"

#include <fmt/format.h>

#include "admin/admin_port.hpp"
#include "app/lifetime.hpp"
#include "arena/page.hpp"
#include "config/exit_status.hpp"
#include "net/ports.hpp"
#include "net/thread_group.hpp"
#include "ops/log.hpp"
#include "text/text.hpp"

namespace riposte {

int run_view(const review::Selection& selection, std::uint16_t port) {
  const auto refuse = [](const std::string& why) {
    fmt::print(stderr, "{}\n", why);
    return exit_status::unusable_input;
  };
  if (const auto rooms = review::find_rooms(selection); !rooms) return refuse(rooms.error());
  viewer::RecordedRooms room_source(selection);
  if (room_source.lobby().rooms().empty())
    return refuse(printable(selection.folder) + ": holds no room that can be read");
  if (viewer::page().html.empty())
    return refuse("this program was built without Node.js, so it lacks the page");
  CredentialStore credential_store({});
  if (const auto loaded = credential_store.load(); !loaded) return refuse(loaded.error());

  hold_signals();
  const log::Output output({});
  ThreadGroup thread_group("admin", 1);
  viewer::Site site(thread_group.strand, room_source);
  AdminPort admin(thread_group.strand, credential_store, site, nullptr);
  const auto listener =
      listen({{"127.0.0.1", port}, false, "--port"}, false, false, thread_group.strand,
             thread_group.context, std::bind_front(&AdminPort::take, &admin));
  if (!listener) return exit_status::unusable_input;
  fmt::print("{}\n", url_of(*listener, false));
  static_cast<void>(std::fflush(stdout));
  fmt::print(stderr, "Open that in a browser. Ctrl-C stops it.\n");
  thread_group.start();
  await_stop([] {});
  thread_group.finish([&] {
    listener->close();
    admin.close();
  });
  return exit_status::done;
}

}  // namespace riposte
