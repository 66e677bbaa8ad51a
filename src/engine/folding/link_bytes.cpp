#include "engine/folding/link_bytes.hpp"

#include "engine/folding/partition.hpp"

namespace fabricsim {

Bytes bytes_in_pattern(const Traffic& traffic, Pattern pattern) {
  Bytes bytes;
  for (const Phase& phase : traffic.phases) {
    bytes += phase.pattern == pattern ? phase.bytes : Bytes{};
  }
  return bytes;
}

std::vector<Bytes> link_bytes(const Fabric& fabric, const TaskGraph& graph, const GroupTraffic& traffic) {
  std::vector<Bytes> bytes(fabric.link_count());
  std::vector<std::vector<Bytes>> shape_bytes(traffic.shapes.size());  // for each pattern, over the run
  for (const PlacedGroup& group : traffic.groups) {
    const GroupShape& shape = traffic.shapes[group.shape];
    std::vector<Bytes>& totals = shape_bytes[group.shape];
    while (totals.size() < shape.patterns.size()) {
      Bytes total;
      for (std::size_t index = 0; index < shape.traffic.size(); ++index) {
        total += static_cast<double>(graph.runs_of(traffic.collectives[group.team][index])) *
                 bytes_in_pattern(shape.traffic[index], shape.patterns[totals.size()]);
      }
      totals.push_back(total);
    }
    for (const GroupLoad& load : group.loads) {
      bytes[load.link] += load.weight * totals[load.pattern];
    }
  }
  return bytes;
}

std::vector<LinkUse> link_uses(const Fabric& fabric, const TaskGraph& graph, const GroupTraffic& traffic) {
  const std::vector<Bytes> bytes = link_bytes(fabric, graph, traffic);
  std::vector<Digest> digests(bytes.size());
  for (LinkId link = 0; link < fabric.link_count(); ++link) {
    if (bytes[link] > Bytes()) {
      digests[link] = digest(bits_of(bytes[link].value()), bits_of(fabric.capacity(link).value()));
    }
  }
  const Partition alike = partition_by(digests);
  std::vector<LinkUse> uses;
  for (std::size_t colour = 0; colour < alike.count(); ++colour) {
    uses.push_back({alike.first[colour], alike.members[colour], bytes[alike.first[colour]]});
  }
  return uses;
}

}  // namespace fabricsim
