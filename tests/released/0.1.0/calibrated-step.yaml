# The measured step of 3 s is 144.9% longer than the simulated 1.22 s.
# Every report of this job now multiplies its times by correction.factor, and says so.
# Warning: The step is far slower than this hardware should give. Check that the job describes the run, then look
#   for a fault, such as a slow GPU or NIC, a data loader or checkpoints in the timing: a factor hides it, and
#   carries badly to other sizes.
cluster:
  node: dgx-h100
  nodes: 2
  network:
    kind: roce
    topology: fat-tree
    oversubscription: 2
    routing: ecmp
  degraded: [{gpu: 5, speed: 0.8}, {nic: 9, speed: 0.5}]
model: llama-3-8b
training:
  global_batch: 32
  tokens: 100 B
correction:
  factor: 2.449307
  label: an example
