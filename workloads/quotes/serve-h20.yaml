# An invented quote, for `compare`: 16 H20s by the hour, to serve long answers.
cluster: {node: hgx-h20, nodes: 2}
model: llama-3-70b
serving: {precision: fp8, input: 1000, output: 2000, length_spread: 0.2, limits: {ttft: 1 s, tpot: 30 ms}}
prices: {gpu_hour: 1}
