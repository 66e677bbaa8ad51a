"""A function for each command.

Made by tools/python/write_commands.py from src/commands. Edit those, and make it again.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import timedelta

from .call import Path, Progress, Settings, Source, Values, call
from .result import Result

__all__ = ["simulate", "plan", "size", "design", "compare", "export_control", "sweep", "merge", "collective", "kernel",
           "gpu", "topology", "import_", "calibrate", "diagnose", "show", "presets", "schema"]


def simulate(job: Source, settings: Settings | None = None, *, exact: bool = False, every_replica: bool = False,
             sensitivity: bool = False, emit: str | None = None, html: Path | None = None, svg: Path | None = None,
             trace: Path | None = None, progress: Progress = True) -> Result:
    """How long is a step, where does the time go, does it fit in memory?

    job: A job's YAML file, or an example's name
    settings: Change a key, such as cluster.nodes=8
    exact: Run every GPU and link, with no folding: much slower, to check the answer
    every_replica: Fold, but run no sample where an irregular cluster would be slow
    sensitivity: Add what doubling each rate, or halving latency, would gain
    emit: Add the job's settings for one of: megatron, torchtitan, torchtitan-python, deepspeed, vllm, sglang
    html: Also write a page with charts, in one file
    svg: Also write each chart there as SVG and CSV, with a note to cite
    trace: Also write a Chrome trace of the step, for Perfetto
    """
    return call(
        "simulate", [job],
        {"--set": settings, "--exact": exact, "--every-replica": every_replica, "--sensitivity": sensitivity,
         "--emit": emit},
        {"--html": html, "--svg": svg, "--trace": trace},
        progress)


def plan(job: Source, settings: Settings | None = None, *, top: int | None = None, emit: str | None = None,
         fix: str | Sequence[str] | None = None, batch_tolerance: str | float | None = None, threads: int | None = None,
         html: Path | None = None, svg: Path | None = None, progress: Progress = True) -> Result:
    """Find the fastest parallel layouts that fit in memory, or those that serve most within the limits.

    job: A job's YAML file, or an example's name
    settings: Change a key, such as cluster.nodes=8
    top: How many layouts to list; by default 5
    emit: Add the best one's settings for one of: megatron, torchtitan, torchtitan-python, deepspeed, vllm, sglang
    fix: Hold a key at the job's value: tensor, micro_batch, zero, prefill, ...
    batch_tolerance: Let the global batch move by this much, such as 5%
    threads: Threads to use; by default, every core
    html: Also write a page with charts, in one file
    svg: Also write each chart there as SVG and CSV, with a note to cite
    """
    return call(
        "plan", [job],
        {"--top": top, "--emit": emit, "--fix": fix, "--batch-tolerance": batch_tolerance, "--set": settings,
         "--threads": threads},
        {"--html": html, "--svg": svg},
        progress)


def size(job: Source, settings: Settings | None = None, *, deadline: str | timedelta | None = None,
         budget: str | float | None = None, max_gpus: int | None = None, fix: str | Sequence[str] | None = None,
         batch_tolerance: str | float | None = None, threads: int | None = None, html: Path | None = None,
         svg: Path | None = None, progress: Progress = True) -> Result:
    """Find the smallest cluster that trains in time or serves a rate, or the fastest within a budget.

    job: A job's YAML file, or an example's name
    settings: Change a key, such as cluster.nodes=8
    deadline: By when training.tokens must be trained, such as 30d
    budget: What the run may cost, such as 5M; needs a price
    max_gpus: The largest cluster to consider; by default 131072
    fix: Hold a key at the job's value: tensor, micro_batch, zero, prefill, ...
    batch_tolerance: Let the global batch move by this much, such as 5%
    threads: Threads to use; by default, every core
    html: Also write a page with charts, in one file
    svg: Also write each chart there as SVG and CSV, with a note to cite
    """
    return call(
        "size", [job],
        {"--deadline": deadline, "--budget": budget, "--max-gpus": max_gpus, "--fix": fix,
         "--batch-tolerance": batch_tolerance, "--set": settings, "--threads": threads},
        {"--html": html, "--svg": svg},
        progress)


def design(job: Source, settings: Settings | None = None, *, topologies: Values | None = None,
           nics: Values | None = None, nic_speeds: Values | None = None, fix: str | Sequence[str] | None = None,
           batch_tolerance: str | float | None = None, threads: int | None = None, html: Path | None = None,
           svg: Path | None = None, progress: Progress = True) -> Result:
    """Find which network the job should get: the frontier of its cost against the step time or output.

    job: A job's YAML file, or an example's name
    settings: Change a key, such as cluster.nodes=8
    topologies: Those to try, such as fat-tree,rail-only; by default all with switches
    nics: Counts of NICs for a node; by default one for each GPU, half as many, and so on
    nic_speeds: By default 100Gb/s,200Gb/s,400Gb/s,800Gb/s
    fix: Hold a key at the job's value: tensor, micro_batch, zero, prefill, ...
    batch_tolerance: Let the global batch move by this much, such as 5%
    threads: Threads to use; by default, every core
    html: Also write a page with charts, in one file
    svg: Also write each chart there as SVG and CSV, with a note to cite
    """
    return call(
        "design", [job],
        {"--topologies": topologies, "--nics": nics, "--nic-speeds": nic_speeds, "--fix": fix,
         "--batch-tolerance": batch_tolerance, "--set": settings, "--threads": threads},
        {"--html": html, "--svg": svg},
        progress)


def compare(*job: Source | Sequence[Source], settings: Settings | None = None, fix: str | Sequence[str] | None = None,
            batch_tolerance: str | float | None = None, threads: int | None = None, html: Path | None = None,
            svg: Path | None = None, progress: Progress = True) -> Result:
    """Set clusters or quotes side by side, each with its best layout, days and cost.

    job: Two or more jobs
    settings: Change a key, such as cluster.nodes=8
    fix: Hold a key at the job's value: tensor, micro_batch, zero, prefill, ...
    batch_tolerance: Let the global batch move by this much, such as 5%
    threads: Threads to use; by default, every core
    html: Also write a page with charts, in one file
    svg: Also write each chart there as SVG and CSV, with a note to cite
    """
    return call(
        "compare", [job],
        {"--fix": fix, "--batch-tolerance": batch_tolerance, "--set": settings, "--threads": threads},
        {"--html": html, "--svg": svg},
        progress)


def export_control(job: Source, settings: Settings | None = None, *, serving: Source | None = None,
                   caps: Values | None = None, nic_caps: Values | None = None, memory_caps: Values | None = None,
                   tpp_caps: Values | None = None, gpus: Values | None = None, clusters: Values | None = None,
                   under: Values | None = None, rules: Path | None = None, max_memory: str | None = None,
                   max_memory_bandwidth: str | None = None, max_nvlink: str | None = None, max_nics: int | None = None,
                   fix: str | Sequence[str] | None = None, batch_tolerance: str | float | None = None,
                   threads: int | None = None, html: Path | None = None, svg: Path | None = None,
                   progress: Progress = True) -> Result:
    """Find what each cap on a GPU costs, and how export rules class it.

    job: A job's YAML file, or an example's name
    settings: Change a key, such as cluster.nodes=8
    serving: A serving job to show beside a training job, on the same nodes
    caps: NVLink caps, both directions summed; by default 600, 400 and 200 GB/s
    nic_caps: Caps on each NIC, such as 200Gb/s
    memory_caps: Caps on memory bandwidth, such as 1400GB/s
    tpp_caps: Caps on total processing performance, such as 4800
    gpus: Other GPUs or datasheets, such as h20,ascend-910c
    clusters: Other clusters or nodes, such as cloudmatrix-384
    under: Rules in force to find the best design under, such as us-2023
    rules: Proposed rules to find the best design under
    max_memory: The most memory that a design may have
    max_memory_bandwidth: The same for memory bandwidth
    max_nvlink: The same for NVLink, both directions summed
    max_nics: The same for the NICs of a node
    fix: Hold a key at the job's value: tensor, micro_batch, zero, prefill, ...
    batch_tolerance: Let the global batch move by this much, such as 5%
    threads: Threads to use; by default, every core
    html: Also write a page with charts, in one file
    svg: Also write each chart there as SVG and CSV, with a note to cite
    """
    return call(
        "export-control", [job],
        {"--serving": serving, "--caps": caps, "--nic-caps": nic_caps, "--memory-caps": memory_caps,
         "--tpp-caps": tpp_caps, "--gpus": gpus, "--clusters": clusters, "--under": under, "--rules": rules,
         "--max-memory": max_memory, "--max-memory-bandwidth": max_memory_bandwidth, "--max-nvlink": max_nvlink,
         "--max-nics": max_nics, "--fix": fix, "--batch-tolerance": batch_tolerance, "--set": settings,
         "--threads": threads},
        {"--html": html, "--svg": svg},
        progress)


def sweep(job: Source, settings: Settings | None = None, *, vary: Mapping[str, Values], shard: str | None = None,
          threads: int | None = None, html: Path | None = None, svg: Path | None = None,
          progress: Progress = True) -> Result:
    """Simulate every combination of some values; with --output, it resumes after a kill.

    job: A job's YAML file, or an example's name
    settings: Change a key, such as cluster.nodes=8
    vary: A list such as 8,16,32, or a range such as 1..8 or 8..512:x2
    shard: Run only every Nth row, from row I; I counts from 0
    threads: Threads to use; by default, every core
    html: Also write a page with charts, in one file
    svg: Also write each chart there as SVG and CSV, with a note to cite
    """
    return call(
        "sweep", [job],
        {"--vary": vary, "--shard": shard, "--set": settings, "--threads": threads},
        {"--html": html, "--svg": svg},
        progress)


def merge(*shard: Source | Sequence[Source], html: Path | None = None, svg: Path | None = None,
          progress: Progress = True) -> Result:
    """Join the shards of a sweep, and check that none is missing.

    shard: The files that sweep --shard I/N --json wrote
    html: Also write a page with charts, in one file
    svg: Also write each chart there as SVG and CSV, with a note to cite
    """
    return call(
        "merge", [shard],
        {},
        {"--html": html, "--svg": svg},
        progress)


def collective(cluster: Source, settings: Settings | None = None, *, op: str | None = None, sizes: Values | None = None,
               algorithm: str | None = None, protocol: str | None = None, ranks: Values | None = None,
               experts_per_token: int | None = None, nodes_per_token: int | None = None, exact: bool = False,
               log: bool = False, html: Path | None = None, svg: Path | None = None,
               progress: Progress = True) -> Result:
    """Predict what nccl-tests would print.

    cluster: A YAML file, or a node or cluster preset
    settings: Change a key, such as cluster.nodes=8
    op: all-reduce, all-gather, reduce-scatter, all-to-all, broadcast, reduce, send-recv, send, to-host, from-host; all-
        reduce by default
    sizes: Buffer sizes as nccl-tests counts them: 1KiB,1MiB,1GiB
    algorithm: auto, ring, tree, nvls, nvls-tree, collnet, pat, halving-doubling, hierarchical, direct, high-throughput,
        low-latency, cross-site, or an MSCCL XML file
    protocol: auto, LL, LL128, Simple
    ranks: The GPUs that take part, such as 0-3,8,16; all by default
    experts_per_token: With high-throughput: the experts that a token goes to; 8 by default
    nodes_per_token: And the most nodes that hold them, 0 for any; 4 by default
    exact: Simulate every link, with no folding
    log: Print it as nccl-tests does, in the form that calibrate reads
    html: Also write a page with charts, in one file
    svg: Also write each chart there as SVG and CSV, with a note to cite
    """
    return call(
        "collective", [cluster],
        {"--op": op, "--sizes": sizes, "--algorithm": algorithm, "--protocol": protocol, "--ranks": ranks,
         "--experts-per-token": experts_per_token, "--nodes-per-token": nodes_per_token, "--exact": exact, "--log": log,
         "--set": settings},
        {"--html": html, "--svg": svg},
        progress)


def kernel(gpu: Source, *spec: str | Sequence[str], settings: Settings | None = None, html: Path | None = None,
           svg: Path | None = None, progress: Progress = True) -> Result:
    """Predict how long kernels take on a GPU, and what limits them.

    gpu: A preset, a YAML file, or a MIG slice such as a100-sxm-80gb:3g.40gb
    spec: KIND:KEY=VALUE,... of gemm, attention, recurrence, conv, elementwise, layernorm, softmax, embedding,
        optimizer, axpy, scan or mean-filter
    settings: Change a key, such as cluster.nodes=8
    html: Also write a page with charts, in one file
    svg: Also write each chart there as SVG and CSV, with a note to cite
    """
    return call(
        "kernel", [gpu, spec],
        {"--set": settings},
        {"--html": html, "--svg": svg},
        progress)


def gpu(gpu: Source | None = None, settings: Settings | None = None, *, html: Path | None = None,
        svg: Path | None = None, progress: Progress = True) -> Result:
    """List the GPU catalog, or describe one GPU with its derived figures.

    gpu: A preset, a YAML file, or a MIG slice such as a100-sxm-80gb:3g.40gb
    settings: Change a key, such as cluster.nodes=8
    html: Also write a page with charts, in one file
    svg: Also write each chart there as SVG and CSV, with a note to cite
    """
    return call(
        "gpu", [gpu],
        {"--set": settings},
        {"--html": html, "--svg": svg},
        progress)


def topology(cluster: Source, settings: Settings | None = None, *, dot: bool = False, html: Path | None = None,
             svg: Path | None = None, progress: Progress = True) -> Result:
    """Show a cluster's links, bisection bandwidth, and the parts to buy.

    cluster: A YAML file, or a node or cluster preset
    settings: Change a key, such as cluster.nodes=8
    dot: Print a drawing for Graphviz
    html: Also write a page with charts, in one file
    svg: Also write each chart there as SVG and CSV, with a note to cite
    """
    return call(
        "topology", [cluster],
        {"--dot": dot, "--set": settings},
        {"--html": html, "--svg": svg},
        progress)


def import_(*file: Path | Sequence[Path], settings: Settings | None = None, progress: Progress = True) -> Result:
    """Write YAML from a launch script or log, a config.json, or a node's or network's own files.

    file: A node's file, a network's, a model's, a launcher's, or one of each
    settings: Change a key, such as cluster.nodes=8
    """
    return call(
        "import", [file],
        {"--set": settings},
        {},
        progress)


def calibrate(cluster: Source, *log: Path | Sequence[Path], settings: Settings | None = None,
              step_time: str | timedelta | None = None, label: str | None = None, op: str | None = None,
              gpus: int | None = None, algorithm: str | None = None, force: bool = False,
              progress: Progress = True) -> Result:
    """Fit a cluster to your nccl-tests logs, or a job to its measured step.

    cluster: A cluster's or a job's YAML file, or a preset
    log: What nccl-tests printed
    settings: Change a key, such as cluster.nodes=8
    step_time: In place of logs: the job's measured step, such as 4.1s
    label: What reports say of that measurement
    op: The operation, where a log leaves it open
    gpus: The GPUs that took part, where a log leaves it open
    algorithm: The algorithm, if the runs had NCCL_ALGO set
    force: Also fit runs that are far below what the hardware should give
    """
    return call(
        "calibrate", [cluster, log],
        {"--step-time": step_time, "--label": label, "--op": op, "--gpus": gpus, "--algorithm": algorithm,
         "--force": force, "--set": settings},
        {},
        progress)


def diagnose(job: Source, settings: Settings | None = None, *, step_time: str | timedelta,
             also_nodes: int | None = None, also_step_time: str | timedelta | None = None,
             also_set: Settings | None = None, threads: int | None = None, html: Path | None = None,
             svg: Path | None = None, progress: Progress = True) -> Result:
    """Why is my run slower than predicted?

    job: A job's YAML file, or an example's name
    settings: Change a key, such as cluster.nodes=8
    step_time: The job's measured step, such as 19s
    also_nodes: The nodes of a second run, which narrows the list
    also_step_time: That run's step
    also_set: What else differed in it, such as training.global_batch=512
    threads: Threads to use; by default, every core
    html: Also write a page with charts, in one file
    svg: Also write each chart there as SVG and CSV, with a note to cite
    """
    return call(
        "diagnose", [job],
        {"--step-time": step_time, "--also-nodes": also_nodes, "--also-step-time": also_step_time,
         "--also-set": also_set, "--set": settings, "--threads": threads},
        {"--html": html, "--svg": svg},
        progress)


def show(job: Source, settings: Settings | None = None, *, progress: Progress = True) -> Result:
    """Print a scenario as YAML, with every preset and default filled in.

    job: A job's or a cluster's YAML file, or a preset
    settings: Change a key, such as cluster.nodes=8
    """
    return call(
        "show", [job],
        {"--set": settings},
        {},
        progress)


def presets(kind: str | None = None, *, progress: Progress = True) -> Result:
    """List the example jobs, clusters, nodes, GPUs, models, frameworks and engines.

    kind: jobs, clusters, nodes, gpus, models, frameworks, links, libraries, engines
    """
    return call(
        "presets", [kind],
        {},
        {},
        progress)


def schema(*, markdown: bool = False, progress: Progress = True) -> Result:
    """Print the JSON Schema of scenario files, for editors.

    markdown: Print the reference of every key in its place
    """
    return call(
        "schema", [],
        {"--markdown": markdown},
        {},
        progress)
