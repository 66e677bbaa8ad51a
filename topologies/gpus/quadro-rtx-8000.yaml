# Quadro RTX 8000: the Titan RTX's chip with twice the memory.
# Source: NVIDIA's datasheet (?).
base: titan-rtx
memory: {size: 48 GiB}
power: 260 W  # (?)
