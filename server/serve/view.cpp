#include "serve/view.hpp"

#include <fmt/format.h>

#include "admin/admin_port.hpp"
#include "common/exit_status.hpp"
#include "common/text.hpp"
#include "log/log.hpp"
#include "serve/crew.hpp"
#include "serve/lifetime.hpp"
#include "serve/ports.hpp"
#include "viewer/page.hpp"

namespace riposte {

int run_view(const review::Selection& selection, std::uint16_t port) {
  const auto refuse = [](const std::string& why) {
    fmt::print(stderr, "{}\n", why);
    return exit_status::unusable_input;
  };
  if (const auto rooms = review::find_rooms(selection); !rooms) return refuse(rooms.error());
  viewer::RecordedVenue venue(selection);
  if (venue.lobby().rooms().empty())
    return refuse(printable(selection.folder) +
                  ": holds no game's room that can be read; a referee's has no world to show");
  if (viewer::page().html.empty())
    return refuse("this program was built without Node.js, so it lacks the page");
  Vault vault({});
  if (const auto loaded = vault.load(); !loaded) return refuse(loaded.error());

  hold_signals();
  const log::Output output({});
  Crew crew("admin", 1);
  viewer::Site site(crew.strand, venue);
  AdminPort admin(crew.strand, vault, site, nullptr);
  const auto listener = listen({{"127.0.0.1", port}, false, "--port"}, false, false, crew.strand,
                               crew.context, std::bind_front(&AdminPort::take, &admin));
  if (!listener) return exit_status::unusable_input;
  fmt::print("{}\n", url_of(*listener, false));
  static_cast<void>(std::fflush(stdout));
  fmt::print(stderr, "Open that in a browser. Ctrl-C stops it.\n");
  crew.start();
  await_stop([] {});
  crew.finish([&] {
    listener->close();
    admin.close();
  });
  return exit_status::done;
}

}  // namespace riposte
