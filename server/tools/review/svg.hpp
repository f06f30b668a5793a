// Writes text and outlines as SVG.
#pragma once

#include <string>
#include <string_view>

#include "tools/review/outline.hpp"

namespace riposte::review {

/// The text must already be printable.
std::string svg_escaped(std::string_view text);
std::string svg_text(double x, double y, std::string_view text, std::string_view style = "");

/// A framed picture, which clips what is drawn on it. Its size is in pixels.
class SvgPanel {
 public:
  /// It shows at least that much, with the same scale both ways.
  SvgPanel(double width, double height, Extent shown);

  /// All that it shows.
  [[nodiscard]] Extent extent() const;
  /// Pixels in a metre.
  [[nodiscard]] double scale() const { return scale_; }

  void trace(const std::vector<Ring>& rings, std::string_view style, bool closed = true);
  void label(Spot at, std::string_view text);
  /// With a bar for the scale, and those words after its length.
  [[nodiscard]] std::string placed_at(double x, double y, std::string_view axes) const;

 private:
  [[nodiscard]] double x_of(Spot spot) const {
    return (width_ / 2) + ((spot.x - center_.x) * scale_);
  }
  [[nodiscard]] double y_of(Spot spot) const {
    return (height_ / 2) - ((spot.z - center_.z) * scale_);
  }

  double width_;
  double height_;
  Spot center_;
  double scale_;
  std::string out_;
};

}  // namespace riposte::review
