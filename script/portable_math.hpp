// Functions whose results the C library lets differ between processors. These use only the
// operations that IEEE 754 defines exactly, and are within a few parts in 10^13.
#pragma once

namespace riposte::script {

double portable_sin(double radians);
double portable_cos(double radians);
double portable_atan(double y, double x);
double portable_exp(double x);
double portable_log(double x);
/// A small whole exponent is worked out by multiplying, and so is exact wherever it can be.
double portable_pow(double base, double exponent);

}  // namespace riposte::script
