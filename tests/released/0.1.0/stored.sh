#!/usr/bin/env bash
# How commit 3d1a9f1 wrote the files of this folder. Running it with a later program would defeat them.
set -euo pipefail
fixtures=../../fixtures

"$FABRICSIM" show deepseek-v3 --set cluster.nodes=128 >shown-experts.yaml
"$FABRICSIM" show two-jobs >shown-jobs.yaml
"$FABRICSIM" show job.yaml >shown-degraded.yaml
"$FABRICSIM" import $fixtures/nccl-topology/h100-dump.xml $fixtures/slurm/tree.conf $fixtures/config/small-experts.json \
  --set training.global_batch=256 >imported-job.yaml
"$FABRICSIM" import $fixtures/nvidia-smi/pcie-nested.txt --set cluster.node.gpu=l40s >imported-node.yaml
"$FABRICSIM" calibrate dgx-h100 $fixtures/nccl-tests/two-nodes.log >calibrated-cluster.yaml
"$FABRICSIM" calibrate job.yaml --step-time 3s --label "an example" >calibrated-step.yaml
for shard in 0 1; do
  "$FABRICSIM" sweep job.yaml --vary cluster.nodes=2,4 --vary training.precision=bf16,fp8 --shard $shard/2 --json \
    >shard-$shard.json
done
