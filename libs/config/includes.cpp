#include "config/includes.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "config/read_file.hpp"
#include "config/toml.hpp"
#include "text/text.hpp"

namespace riposte {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_depth = 32;
constexpr std::size_t max_files = 4096;

fs::path identity(const fs::path& file) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(file, error);
  return error ? file : real;
}

fs::path beside(const fs::path& file, std::string written) {
  std::ranges::replace(written, '\\', '/');  // As it is written on Windows.
  return (file.parent_path() / written).lexically_normal();
}

bool lists_tables(const Value& value) {
  const auto* list = std::get_if<Value::List>(&value.data);
  return list != nullptr && !list->empty() &&
         std::holds_alternative<Value::Table>(list->front().data);
}

Value::List as_list(const Value& value) {
  const auto* list = std::get_if<Value::List>(&value.data);
  return list != nullptr ? *list : Value::List{value};
}

/// Removes the key, and gives its values.
Value::List take_includes(Value& document) {
  auto& members = std::get<Value::Table>(document.data);
  const auto found = std::ranges::find(members, "include", &Member::key);
  if (found == members.end()) return {};
  const Value::List files = as_list(found->value);
  members.erase(found);
  return files;
}

}  // namespace

void Includes::fail(Place place, std::string message) {
  mistakes_.push_back({std::string(place.file), place.line, "include", std::move(message)});
}

Value Includes::parse(std::string_view text, const fs::path& file) {
  auto own =
      parse_toml(text, files_.emplace_back(SourceFile{file.string(), std::string(text)}).path);
  if (!own) {
    mistakes_.push_back(own.error());
    return {Value::Table{}};
  }
  Value document{Value::Table{}, {own->place.file}};
  KeyIndex index;
  read_.insert(identity(file));
  open_.push_back(file);
  for (const Value& name : take_includes(*own)) {
    if (const auto* written = std::get_if<std::string>(&name.data)) {
      merge(document, index, load(beside(file, *written), name.place), "", false);
    } else {
      fail(name.place, "include must be a list of file names in quotes");
    }
  }
  open_.pop_back();
  merge(document, index, std::move(*own), "", true);
  return document;
}

void Includes::include_beneath(Value& document, const fs::path& file) {
  Value beneath = load(file, document.place);
  beneath.place = document.place;
  KeyIndex index;
  merge(beneath, index, std::move(document), "", true);
  document = std::move(beneath);
}

std::string Includes::path_of(const std::string& written, Place asked) {
  return beside(asked.file, written).string();
}

tl::expected<std::string, std::string> Includes::attach(const std::string& written, Place asked,
                                                        std::size_t most) {
  const fs::path file = beside(asked.file, written);
  if (!stored_.empty()) {
    const auto found = std::ranges::find(stored_, file.string(), &SourceFile::path);
    if (found == stored_.end()) return tl::unexpected(in_quotes(file.string()) + " was not stored");
    return found->text;
  }
  const auto bytes = read_file(file, most);
  if (!bytes) return tl::unexpected(in_quotes(file.string()) + " " + bytes.error().message);
  return files_.emplace_back(SourceFile{file.string(), *bytes}).text;
}

Value Includes::load(const fs::path& file, Place asked) {
  if (!stored_.empty()) {
    // They were read in this order, and one that is not next had been read already.
    const bool is_next = files_.size() < stored_.size() && stored_[files_.size()].path == file;
    if (is_next && open_.size() < max_depth) return parse(stored_[files_.size()].text, file);
    return {Value::Table{}};
  }
  std::string cycle;
  for (auto step = std::ranges::find(open_, identity(file), identity); step != open_.end(); ++step)
    cycle += step->string() + " -> ";
  if (!cycle.empty()) {
    fail(asked, printable("these files include each other: " + cycle + file.string()));
  } else if (read_.contains(identity(file))) {
    return {Value::Table{}};
  } else if (open_.size() >= max_depth || read_.size() >= max_files) {
    fail(asked, "includes go past the limit of 32 deep, or of 4,096 files");
  } else {
    const auto text = read_file(file);
    if (text) return parse(*text, file);
    fail(asked, in_quotes(file.string()) + " " + text.error().message);
  }
  return {Value::Table{}};
}

void Includes::merge(Value& into, KeyIndex& index, Value from, const std::string& path,
                     bool overrides) {
  auto* table = std::get_if<Value::Table>(&into.data);
  auto* added = std::get_if<Value::Table>(&from.data);
  if (table != nullptr && added != nullptr) {
    auto& [places, members] = index;
    while (places.size() < table->size())
      places.emplace((*table)[places.size()].key, places.size());
    members.resize(table->size());
    for (Member& member : *added) {
      if (const auto same = places.find(member.key); same != places.end()) {
        merge((*table)[same->second].value, members[same->second], std::move(member.value),
              path.empty() ? member.key : path + "." + member.key, overrides);
      } else {
        table->push_back(std::move(member));
      }
    }
  } else if (lists_tables(into) && lists_tables(from) && path.find('.') == std::string::npos) {
    std::ranges::move(std::get<Value::List>(from.data),
                      std::back_inserter(std::get<Value::List>(into.data)));
  } else if (path == "scripts") {
    into.data = as_list(into);
    std::ranges::move(as_list(from), std::back_inserter(std::get<Value::List>(into.data)));
  } else if (overrides) {
    into = std::move(from);
  } else {
    fail(from.place,
         printable(fmt::format("{} is also set at {}:{}", path, into.place.file, into.place.line)));
  }
}

}  // namespace riposte
