# RTX A6000: the A40's chip on a workstation's card.
# Source: IST-DASLab/llmq; Wikipedia's GPU tables.
base: a40
clock: 1800 MHz
memory: {size: 48 GiB, bandwidth: 768 GB/s}
data_center: false
