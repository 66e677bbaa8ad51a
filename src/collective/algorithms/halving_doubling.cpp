// Recursive halving and doubling (Rabenseifner). Partners swap half of what they hold, at twice the distance each
// step, and then retrace their steps to gather. Ranks beyond a power of two hand their buffer to a partner first.
//
//     0-1 2-3 4-5 6-7    1/2 of the buffer
//     0-2 1-3 4-6 5-7    1/4
//     0-4 1-5 2-6 3-7    1/8
#include <algorithm>
#include <bit>

#include "collective/algorithms/algorithms.hpp"

namespace fabricsim {
namespace {

// A step's variant is the logarithm of its distance, or one of these.
constexpr int fold_in = 64;
constexpr int fold_out = 65;

int whole_power(int ranks) { return static_cast<int>(std::bit_floor(static_cast<unsigned>(ranks))); }

Stage swap_stage(const Request& request, int variant, Bytes bytes, int distance) {
  const Profile& group = request.group;
  const HopLatencies& hops = request.costs().ring;
  const bool stays_inside = group.islands == 1 || distance < group.narrowest;
  const Bandwidth link_rate = stays_inside ? group.inside_rate : std::min(group.inside_rate, group.network_rate);
  return {.pattern = pattern_of(Algorithm::halving_doubling, variant),
          .bytes = bytes,
          .setup = stays_inside ? request.local_hop(hops) : request.network_hop(hops),
          .ceiling = request.channel_rate_for(link_rate),
          .ramp = request.costs().ramp,
          .channels = request.channels_for(link_rate)};
}

}  // namespace

Stages halving_doubling_stages(const Request& request) {
  const int ranks = request.group.ranks;
  const int core = whole_power(ranks);
  const bool reduces = request.operation != Operation::all_gather;
  const bool gathers = request.operation != Operation::reduce_scatter;
  Stages halving;
  for (int step = 0; 1 << step < core; ++step) {
    halving.push_back(swap_stage(request, step, request.size / (2 << step), 1 << step));
  }
  Stages stages;
  if (core < ranks) {
    stages.push_back(swap_stage(request, fold_in, reduces ? request.size : request.size / ranks, 1));
  }
  if (reduces) {
    stages.insert(stages.end(), halving.begin(), halving.end());
  }
  if (gathers) {
    stages.insert(stages.end(), halving.rbegin(), halving.rend());
  }
  if (core < ranks) {
    stages.push_back(swap_stage(request, fold_out, gathers ? request.size : request.size / ranks, 1));
  }
  return stages;
}

void halving_doubling_loads(LoadWriter& writer, int variant) {
  const Group group = writer.placement().group();
  const int core = whole_power(writer.placement().ranks());
  const int extra = writer.placement().ranks() - core;
  // The first ranks pair up with their neighbours, and the even one of each pair takes part.
  const auto place = [&](int member) { return member + std::min(member, extra); };
  if (variant == fold_in || variant == fold_out) {
    for (int member = 0; member < extra; ++member) {
      const Rank stays = group[place(member)];
      const Rank rests = group[place(member) + 1];
      writer.pair(variant == fold_in ? rests : stays, variant == fold_in ? stays : rests, 1, 1);
    }
    return;
  }
  for (int member = 0; member < core; ++member) {
    writer.pair(group[place(member)], group[place(member ^ (1 << variant))], 1, 1);
  }
}

}  // namespace fabricsim
