#include "tools/review/unpacked_case.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "text/base64.hpp"
#include "text/text.hpp"

namespace riposte::review {

UnpackedCase::~UnpackedCase() {
  std::error_code ignored;
  if (!folder_.empty()) journal::fs::remove_all(folder_, ignored);
}

tl::expected<void, std::string> UnpackedCase::open(Selection& selection) {
  std::error_code error;
  if (!journal::fs::is_regular_file(selection.folder, error) ||
      journal::segment_number(selection.folder) != 0)
    return {};
  const auto fail = [&](const std::string& why) {
    return tl::unexpected(printable(selection.folder) + ": " + why);
  };
  const std::string whole = (std::ostringstream() << std::ifstream(selection.folder).rdbuf()).str();
  std::size_t at = whole.find(segment_tag);
  if (at == std::string::npos)
    return fail("is no journal's folder, nor a case file that holds a journal");
  std::string pattern = journal::fs::temp_directory_path(error) / "riposte-case-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr)
    return fail("cannot be unpacked: " + system_message(errno));
  folder_ = pattern;

  for (; at != std::string::npos; at = whole.find(segment_tag, at)) {
    const auto take_until = [&](std::string_view mark) {
      const std::size_t end = std::min(whole.find(mark, at), whole.size());
      const std::string_view part = std::string_view(whole).substr(at, end - at);
      at = std::min(end + mark.size(), whole.size());
      return std::string(part);
    };
    at += segment_tag.size();
    const std::string room = take_until("/");
    const std::string name = take_until("\">");
    const std::optional<std::string> bytes = from_base64(take_until("</script>"));
    if (!bytes || room.empty() || room.starts_with('.') || name.find('/') != std::string::npos ||
        journal::segment_number(name) == 0)
      return fail("its journal is damaged");
    journal::fs::create_directory(folder_ / room, error);
    if (!(std::ofstream(folder_ / room / name, std::ios::binary) << *bytes << std::flush))
      return fail("cannot be unpacked: " + system_message(errno));
  }
  selection.shown_as = std::exchange(selection.folder, folder_.string());
  return {};
}

}  // namespace riposte::review
