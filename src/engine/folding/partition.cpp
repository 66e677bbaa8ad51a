#include "engine/folding/partition.hpp"

namespace fabricsim {
namespace {

/// Finds a digest's colour by open addressing, which is several times faster here than std::unordered_map.
class ColourTable {
 public:
  /// A digest that is new gets the next colour.
  std::int32_t colour_of(Digest wanted) {
    Slot* slot = &find(wanted);
    if (slot->key == 0) {
      if (2 * static_cast<std::size_t>(count_) >= slots_.size()) {
        grow();
        slot = &find(wanted);
      }
      *slot = {wanted, count_++};
    }
    return slot->colour;
  }

 private:
  struct Slot {
    Digest key = 0;
    std::int32_t colour = 0;
  };

  Slot& find(Digest wanted) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t place = wanted & mask;
    while (slots_[place].key != wanted && slots_[place].key != 0) {
      place = (place + 1) & mask;
    }
    return slots_[place];
  }

  void grow() {
    std::vector<Slot> old(4 * slots_.size());
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.key != 0) {
        find(slot.key) = slot;
      }
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  std::int32_t count_ = 0;
};

}  // namespace

Partition partition_by(const std::vector<Digest>& digests) {
  Partition partition{std::vector<std::int32_t>(digests.size(), Partition::unused)};
  ColourTable table;
  for (std::int32_t thing = 0; thing < std::ssize(digests); ++thing) {
    if (digests[thing] == 0) {
      continue;
    }
    const std::int32_t colour = table.colour_of(digests[thing]);
    if (colour == std::ssize(partition.first)) {
      partition.first.push_back(thing);
      partition.members.push_back(0);
    }
    partition.colour[thing] = colour;
    ++partition.members[colour];
  }
  return partition;
}

}  // namespace fabricsim
