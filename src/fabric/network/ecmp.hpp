#pragma once

namespace fabricsim {

/// The share of a bundle's rate that flows in lockstep get when each is hashed onto one of its links:
/// the mean load of a link over the expected load of the fullest.
double ecmp_efficiency(double flows, int links);

}  // namespace fabricsim
