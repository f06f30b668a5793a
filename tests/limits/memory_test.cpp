// What the server forgets when it has too much to hold.
#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>

#include "hosting/room_index.hpp"
#include "journal/room_metadata.hpp"
#include "ops/log.hpp"
#include "support/files.hpp"

namespace riposte::test {
namespace {

TEST(MemoryLimits, TheLast8192PlayersToLeaveKeepTheirNames) {
  journal::RoomMetadata room;
  const auto visit = [&](std::uint64_t number) {
    journal::Entry entry;
    entry.results.tick = Tick(static_cast<std::int64_t>(number));
    entry.results.notes = {journal::Joined{EntityId{number}, std::to_string(number)},
                           journal::Left{EntityId{number}, "left"}};
    room.apply(entry);
  };
  std::uint64_t last = 1;
  for (visit(last); room.player_of(EntityId{1}) != nullptr; visit(++last)) ASSERT_LT(last, 20'000);
  ASSERT_GT(last, 8192);
  EXPECT_EQ(room.player_of(EntityId{last - 8192}), nullptr);
  const std::string* oldest = room.player_of(EntityId{last - 8191});
  ASSERT_NE(oldest, nullptr);
  EXPECT_EQ(*oldest, std::to_string(last - 8191));
}

TEST(MemoryLimits, KeysAreKeptWithin4MiBOfAnswers) {
  journal::RoomMetadata room;
  const auto apply = [&](int key) {
    journal::Entry entry;
    entry.results.notes = {journal::Applied{std::to_string(key), "", std::string(65'536, 'x')}};
    room.apply(entry);
  };
  int last = 1;
  for (apply(last); room.receipts.contains("1"); apply(++last)) ASSERT_LT(last, 200);
  EXPECT_EQ(room.receipts.size(), 64);
  EXPECT_TRUE(room.receipts.contains(std::to_string(last - 63)));
}

TEST(MemoryLimits, TheLast100000ClosedRoomsThatTheJournalHoldsAreKnown) {
  RoomIndex rooms;
  const auto open_and_close = [&](int number) {
    journal::Header header;
    header.room = std::to_string(number);
    const auto room =
        std::make_shared<RoomInfo>(header, "instance-" + header.room, nullptr, "", nullptr);
    rooms.file(room, true);
    rooms.note_closed(room, true);
  };
  for (int number = 1; number <= 100'000; ++number) open_and_close(number);
  EXPECT_NE(rooms.find("1"), nullptr);
  open_and_close(100'001);
  EXPECT_EQ(rooms.find("1"), nullptr);
  EXPECT_EQ(rooms.find("instance-1"), nullptr);
  EXPECT_NE(rooms.find("2"), nullptr);
  EXPECT_EQ(rooms.closed().size(), 100'000);
}

/// Makes standard error a pipe that is full, for as long as it exists.
class CloggedLog {
 public:
  CloggedLog() {
    EXPECT_EQ(pipe2(ends_.data(), O_CLOEXEC), 0);
    const std::string filler(static_cast<std::size_t>(fcntl(ends_[1], F_GETPIPE_SZ)), '\n');
    EXPECT_EQ(::write(ends_[1], filler.data(), filler.size()), std::ssize(filler));
    dup2(ends_[1], STDERR_FILENO);
  }
  CloggedLog(const CloggedLog&) = delete;
  CloggedLog& operator=(const CloggedLog&) = delete;
  ~CloggedLog() {
    dup2(usual_, STDERR_FILENO);
    for (const int descriptor : {usual_, ends_[0], ends_[1]}) close(descriptor);
  }

  /// Up to a line that holds the text.
  [[nodiscard]] std::string read_until(std::string_view text) const {
    std::string all;
    std::array<char, 4096> block{};
    for (std::size_t from = 0; all.find(text, from) == std::string::npos;) {
      from = all.size();
      const ssize_t size = ::read(ends_[0], block.data(), block.size());
      if (size <= 0) break;
      all.append(block.data(), static_cast<std::size_t>(size));
      from -= std::min(from, text.size());
    }
    return all;
  }

 private:
  int usual_ = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
  std::array<int, 2> ends_{};
};

TEST(MemoryLimits, TheLast8192LogLinesWaitAndTheRestAreCounted) {
  const CloggedLog clogged;
  std::string written;
  {
    const log::Output output({});
    for (int line = 1; line <= 9000; ++line) log::info("numbered", {{"line", line}});
    written = clogged.read_until("line=9000\n");
  }
  ASSERT_EQ(::write(STDERR_FILENO, "end\n", 4), 4);

  std::vector<int> numbers;
  for (const std::string& line : lines_of(written)) {
    if (!line.empty()) numbers.push_back(std::stoi(line.substr(line.find('=') + 1)));
  }
  // The log's thread may have had one more in hand.
  ASSERT_GE(numbers.size(), 8192);
  ASSERT_LE(numbers.size(), 8193);
  EXPECT_EQ(numbers[numbers.size() - 8192], 9000 - 8191);
  const std::string count = "log_lines_lost lines=" + std::to_string(9000 - numbers.size()) + "\n";
  EXPECT_NE(clogged.read_until("end\n").find(count), std::string::npos);
}

}  // namespace
}  // namespace riposte::test
