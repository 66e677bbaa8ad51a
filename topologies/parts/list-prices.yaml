# What the parts of a network cost and draw, at each speed of port. (?) marks a figure that no second source confirmed.
# Between two speeds a figure is interpolated; beyond them it is in proportion to the speed.
date: January 2025
source: list prices in arXiv 2501.03905, table 4; copper at 2026 retail; watts from NVIDIA's manuals
speeds:
  400g:
    speed: 400 Gb/s
    switch_port: {price: 1090, power: 11.7 W}  # a QM9700 draws 747 W for 64 ports, with passive cables
    nic: {price: 1499, power: 24.9 W}  # ConnectX-7 (?)
    copper: {price: 150, power: 0.2 W}  # half of a passive splitter (fs.com) (?)
    transceiver: {price: 659, power: 9 W}  # single-mode
  800g:
    speed: 800 Gb/s
    switch_port: {price: 1400, power: 14.7 W}  # an SN5600 draws 940 W for 64 ports
    nic: {price: 2248, power: 50 W}  # the price is the paper's estimate, and the power twice a ConnectX-7's (?)
    copper: {price: 186, power: 0.2 W}  # passive, 1 m (fs.com) (?)
    transceiver: {price: 1399, power: 17 W}  # single-mode
