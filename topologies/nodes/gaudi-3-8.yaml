# The same board with Gaudi 3s, whose ports are twice as fast.
base: gaudi-2-8
gpu: gaudi-3
