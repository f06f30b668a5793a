#include "tools/review/svg.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace riposte::review {

std::string svg_escaped(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view three = text.substr(i, 3);
    if (three == "\xEF\xBF\xBE" || three == "\xEF\xBF\xBF") {  // XML forbids these two.
      out += "\xEF\xBF\xBD";
      i += 2;
    } else if (text[i] == '<' || text[i] == '>' || text[i] == '&') {
      out += fmt::format("&#{};", static_cast<int>(text[i]));
    } else {
      out += text[i];
    }
  }
  return out;
}

std::string svg_text(double x, double y, std::string_view text, std::string_view style) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, style,
                     svg_escaped(text));
}

SvgPanel::SvgPanel(double width, double height, Extent shown)
    : width_(width),
      height_(height),
      center_{(shown.least.x + shown.most.x) / 2, (shown.least.z + shown.most.z) / 2},
      scale_(std::min(width / std::max(shown.most.x - shown.least.x, 4.0),
                      height / std::max(shown.most.z - shown.least.z, 1.0)) /
             1.2) {}

Extent SvgPanel::extent() const {
  const Spot half{width_ / 2 / scale_, height_ / 2 / scale_};
  return {{center_.x - half.x, center_.z - half.z}, {center_.x + half.x, center_.z + half.z}};
}

void SvgPanel::trace(const std::vector<Ring>& rings, std::string_view style, bool closed) {
  if (rings.empty()) return;
  out_ += "<path d=\"";
  for (const Ring& ring : rings) {
    for (const Spot& spot : ring)
      out_ +=
          fmt::format("{}{:.1f} {:.1f}", &spot == ring.data() ? 'M' : 'L', x_of(spot), y_of(spot));
    if (closed) out_ += 'Z';
  }
  out_ += fmt::format("\" {}/>\n", style);
}

void SvgPanel::label(Spot at, std::string_view text) {
  out_ += svg_text(x_of(at), y_of(at) + 4, text, R"(text-anchor="middle" font-weight="bold")");
}

std::string SvgPanel::placed_at(double x, double y, std::string_view axes) const {
  const double metres = std::pow(10, std::floor(std::log10(width_ / scale_ / 3)));
  return fmt::format(R"(<svg x="{0}" y="{1}" width="{2}" height="{3}">)"
                     R"(<rect width="{2}" height="{3}" fill="#f5f7f8" stroke="#cfd8dc"/>)"
                     "\n{4}"
                     R"(<path d="M16 {5}h{6:.1f}" stroke="#263238" stroke-width="2"/>)"
                     "{7}</svg>\n",
                     x, y, width_, height_, out_, height_ - 16, metres * scale_,
                     svg_text(16, height_ - 24, fmt::format("{} m; {}", metres, axes)));
}

}  // namespace riposte::review
