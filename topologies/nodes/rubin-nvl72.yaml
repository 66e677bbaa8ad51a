# One tray of a Vera Rubin rack, as announced. The layout and the NICs are those of the GB300 (?).
base: gb300-nvl72
gpu: rubin
host_memory_size: 3 TB  # 1.5 TB for each Vera, as announced
switch_chips: 2
