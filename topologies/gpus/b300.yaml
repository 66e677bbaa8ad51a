# B300, as on an HGX board, at the B200's clocks (?). Its fp4 is also given as 12,600 TFLOP/s, not 13,500.
# Source: ml-engineering.
base: blackwell-ultra
power: 1100 W  # also given as 1,000 (?)
memory: {size: 275040 MiB}
energy:
  # Its published kernels, the longest of which takes 4 ms, ran with little throttling. No cause is known, so neither a
  # long run nor the GB300 is taken to gain from it.
  burst: 1850 us  # fit kernels 0..5000
