# AMD Instinct MI325X: the MI300X's dies with more and faster memory, and more power.
# Source: ml-engineering.
base: mi300x
memory: {size: 256 GiB, bandwidth: 6000 GB/s}
power: 1000 W
