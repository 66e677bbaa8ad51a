#include <fmt/core.h>

#include "core/limits.hpp"
#include "input/cluster/nccl_topology.hpp"
#include "input/importing.hpp"

namespace fabricsim {
namespace {

using testing::Contains;
using testing::HasSubstr;

std::string xml_gpu(int bus, const std::string& links) {
  return fmt::format(R"(<pci busid="{0}" class="0x030200"><gpu dev="{0}">{1}</gpu></pci>)", bus, links);
}

std::string xml_link(int bus, int count) {
  return fmt::format(R"(<nvlink target="{}" count="{}" tclass="0x030200"/>)", bus, count);
}

std::string xml_system(const std::string& devices) { return "<system><cpu>" + devices + "</cpu></system>"; }

TEST(ImportNcclTopology, ADumpNeedsNoSetting) {
  const std::string xml = fixture_bytes("nccl-topology/h100-dump.xml");
  const Cluster cluster = imported_cluster(xml);
  const Node node = imported_node(xml);
  EXPECT_EQ(node.gpu.name, "h100-sxm");
  EXPECT_EQ(node.gpus, 4);
  EXPECT_EQ(node.interconnect, Interconnect::nvswitch);
  EXPECT_EQ(node.nics, 4);                          // eth0 is slower, and left out
  EXPECT_EQ(node.nic_speed, Bandwidth(400e9 / 8));  // two ports of 200 Gb/s
  EXPECT_EQ(cluster.network.kind, "roce");
  EXPECT_EQ(slots_text(laid_out_pcie(node).switches), "s0 s0 s1 s1");
  EXPECT_GT(all_reduce_seconds(imported_from({xml}).yaml, {"cluster.nodes=2"}), 0);
  EXPECT_EQ(imported_node(xml, "h200").gpu.name, "h200");
}

TEST(ImportNcclTopology, ACloudsFileGivesTheTreeAndLeavesTheRestToTheGpu) {
  const std::string xml = fixture_bytes("nccl-topology/pcie-only.xml");
  EXPECT_THAT(import_error(xml), HasSubstr("cluster.node.gpu"));
  const Node node = imported_node(xml, "a100-sxm-40gb");
  EXPECT_EQ(node.interconnect, Interconnect::nvswitch);
  EXPECT_EQ(node.pcie.generation, 4);
  EXPECT_EQ(slots_text(laid_out_pcie(node).gpus), "w0 w0 w1 w1x8");  // in the order of the bus ids
  EXPECT_EQ(imported_node(xml, "a100-pcie-40gb").interconnect, Interconnect::pcie_switch);
  EXPECT_THAT(imported_from({xml}, {"cluster.node.gpu=a100-sxm-40gb"}).assumptions,
              Contains(HasSubstr("does not list NVLinks")));
}

TEST(ImportNcclTopology, DirectLinksFollowTheirTargets) {
  const std::string crossed = xml_system(xml_gpu(0, xml_link(2, 12)) + xml_gpu(1, "") + xml_gpu(2, xml_link(0, 12)));
  EXPECT_EQ(imported_node(crossed, "a100-pcie-80gb").nvlink_matrix, (NvlinkMatrix{{0, 0, 12}, {0, 0, 0}, {12, 0, 0}}));
  std::string own_targets;
  for (int bus = 0; bus < 4; ++bus) {
    own_targets += xml_gpu(bus, xml_link(bus, 12));
  }
  EXPECT_EQ(imported_node(xml_system(own_targets), "a100-pcie-80gb").interconnect, Interconnect::nvlink_pairs);
}

TEST(ImportNcclTopology, ABridgeToOneDeviceIsNoSwitch) {
  const NodeSurvey survey =
      parse_nccl_topology(xml_system(R"(<pci class="0x060400" link_width="4">)" + xml_gpu(0, "") + "</pci>"), "topo");
  EXPECT_EQ(slots_text(survey.pcie.gpus), "s0x4");
}

TEST(ImportNcclTopology, DamageIsNamedWithItsLine) {
  const std::string xml = fixture_bytes("nccl-topology/h100-dump.xml");
  EXPECT_THAT(import_error(xml.substr(0, xml.size() / 2)), HasSubstr("not whole XML"));
  EXPECT_THAT(import_error(with_all_replaced(xml, "count=\"9\"", "count=\"many\"")),
              HasSubstr("input0:6: count='many'"));
  EXPECT_THAT(import_error(with_all_replaced(xml, "0x2330", "0xffff")), HasSubstr("10de:ffff"));
  EXPECT_THAT(import_error(xml_system("")), HasSubstr("no GPU"));
}

TEST(ImportNcclTopology, EveryPciIdNamesAGpuOfTheCatalog) {
  const auto ids = test_catalog().document("topologies/devices/pci-ids.yaml");
  ASSERT_FALSE(ids->children.empty());
  for (const Tree& id : ids->children) {
    EXPECT_FALSE(test_catalog().find("topologies/gpus", id.text).empty()) << id.name;
  }
}

TEST(ImportNcclTopology, AFileMayReachTheLimitsAndNotPassThem) {
  const auto error = [](Count gpus, Count nics, Count bridges) {
    std::string devices;
    for (Count device = 0; device < gpus + nics; ++device) {
      devices += device < gpus ? xml_gpu(static_cast<int>(device), "") : "<nic/>";
    }
    for (Count bridge = 0; bridge < bridges; ++bridge) {
      devices = fmt::format("<pci>{}</pci>", devices);
    }
    return input_error_of([&] { parse_nccl_topology(xml_system(devices), "topo"); });
  };
  EXPECT_EQ(error(limits::gpus_in_node, limits::node_devices - limits::gpus_in_node, 0), "");
  EXPECT_THAT(error(limits::gpus_in_node + 1, 0, 0), HasSubstr("limit"));
  EXPECT_THAT(error(1, limits::node_devices, 0), HasSubstr("limit"));
  EXPECT_EQ(error(1, 0, limits::pcie_depth), "");
  EXPECT_THAT(error(1, 0, limits::pcie_depth + 1), HasSubstr("limit"));
}

}  // namespace
}  // namespace fabricsim
