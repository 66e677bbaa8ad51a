#include "scenario/bind.hpp"
#include "scenario/export_rules.hpp"

namespace fabricsim {

template <class T>
Keys keys_of(Threshold<T>& threshold) {
  constexpr double largest = 1e18;
  return {
      key("at_least", threshold.at_least, "The condition holds from this value up.").positive().at_most(largest),
      key("below", threshold.below, "The condition holds under this value.").positive().at_most(largest),
  };
}

Keys keys_of(RuleTest& test) {
  return {
      key("name", test.name, "The paragraph of the rule, such as 3A090.a.1."),
      key("outcome", test.outcome, "What follows where the test holds, in words."),
      key("controlled", test.controlled, "Whether that outcome is a control; false for an exemption."),
      key("controlled_by", test.controlled_by, "Holds for what this earlier rule controls."),
      key("data_center", test.data_center, "Holds for chips that are, or are not, meant for data centers."),
      key("tpp", test.tpp, "The largest product of dense TOP/s and operand bits."),
      key("performance_density", test.performance_density, "TPP over the logic dies' area in mm^2."),
      key("nvlink_bandwidth", test.nvlink_bandwidth, "GPU-to-GPU links, both directions summed."),
      key("io_bandwidth", test.io_bandwidth, "NVLink and the link to the host, both directions summed."),
      key("memory_bandwidth", test.memory_bandwidth, "Of the DRAM."),
      key("memory_and_io_bandwidth", test.memory_and_io_bandwidth, "The sum of those two."),
      key("nic_speed", test.nic_speed, "Of each of the cluster's NICs, in one direction."),
      key("cluster_tpp", test.cluster_tpp, "TPP summed over the cluster's GPUs."),
  };
}

Keys keys_of(ExportRule& rule) {
  return {
      key("name", rule.name, "What reports call the rule.").required(),
      key("date", rule.date, "When it was published."),
      key("citation", rule.citation, "Where it was published."),
      key("secondary_sources", rule.secondary_sources, "Whether it is known only from reports of it."),
      key("note", rule.note, "What it does besides testing chips."),
      key("tests", rule.tests, "The first that holds decides."),
      key("builds_on", rule.builds_on, "The earlier rule that decides where no test holds.")
          .by_default("none, and the chip is free"),
  };
}

Keys keys_of(RuleFile& file) {
  return {
      key("version", file.version, "The version of this format.").between(1, 1),
      key("rules", file.rules, "The rules, oldest first.").required(),
  };
}

}  // namespace fabricsim
