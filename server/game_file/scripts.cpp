#include "game_file/scripts.hpp"

#include <algorithm>
#include <cmath>

#include "text/text.hpp"

namespace riposte {
namespace {

constexpr std::size_t max_script_bytes = std::size_t{4} << 20U;
constexpr std::size_t max_variables = 1024;

void read_variables(const Node& node, const Names& names, Game& game) {
  using enum VariableScope;
  Fields fields(node, "variable");
  for (const auto& [key, scope] :
       {std::pair{"room", room}, {"entity", entity}, {"status", status}, {"cast", cast}}) {
    for (const auto& [name, initial] : fields.named(key)) {
      if (name.empty() || name.size() > 128) initial.fail("needs a name of 1 to 128 bytes");
      if (scope == entity && (names.attributes.has(name) || names.resources.has(name)))
        initial.fail("has the name of an attribute or a resource; give it another");
      game.variables.push_back({name, scope, read_script_value(initial)});
    }
  }
  if (game.variables.size() > max_variables) node.fail("must declare at most 1,024");
  fields.finish();
}

void read_file_of(const Node& node, Includes& includes, std::vector<SourceFile>& files) {
  std::string name;
  read(node, name);
  const std::string path = Includes::path_of(name, node.value().place);
  if (!node.is<std::string>() || std::ranges::count(files, path, &SourceFile::path) > 0) return;
  const auto text = includes.attach(name, node.value().place, max_script_bytes);
  if (!text) {
    node.fail(printable(text.error()));
  } else if (text->starts_with("\xFF\xFE") || text->starts_with("\xFE\xFF")) {
    node.fail(in_quotes(path) + " is in UTF-16; save it as UTF-8");
  } else {
    files.push_back({path, *text});
  }
}

}  // namespace

ScriptValue read_script_value(const Node& node) {
  if (const auto* flag = std::get_if<bool>(&node.value().data)) return *flag;
  if (const auto* text = std::get_if<std::string>(&node.value().data)) {
    if (text->size() > max_script_text) node.fail("must be at most 1,024 bytes");
    return *text;
  }
  if (!node.is<double>() && !node.is<std::int64_t>()) {
    node.expected(
        "a number, a flag or a text; false will do for one that is to hold a unit or a position");
    return {};
  }
  const double number = node.number().value_or(0);
  if (!(std::abs(number) <= max_script_number)) node.fail("must be within 10^15 of 0");
  return number + 0.0;
}

void read_scripts(Fields& fields, const Names& names, Includes& includes, Game& game) {
  if (const auto variables = fields.find("variable")) read_variables(*variables, names, game);
  script::Sources sources{.expressions = names.expressions, .tags = names.tags.all()};
  for (const Node& node : fields.items("scripts")) read_file_of(node, includes, sources.files);
  if (sources.files.empty() && sources.expressions.empty()) return;
  std::vector<Mistake> mistakes;
  game.scripts = script::compile(std::move(sources), game, mistakes);
  for (Mistake& mistake : mistakes)
    fields.node().reading().add({mistake.file, mistake.line}, "scripts",
                                std::move(mistake.message));
}

}  // namespace riposte
