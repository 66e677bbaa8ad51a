#!/usr/bin/python3
"""Times the two fronts as their users meet them. Run it on an idle machine, after tools/test."""

import statistics
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "src/python"), str(ROOT / "tests/web")]

import fabricsim  # noqa: E402
from page import Page  # noqa: E402
from workbench import Workbench  # noqa: E402

# From the last key that is typed in a field, until the frame that shows the new answer has been drawn.
TIMED_CHANGE = """const [nodes, done] = arguments;
const field = document.querySelector('[name="cluster.nodes"]');
const start = performance.now();
new MutationObserver((_, observer) => {
  observer.disconnect();
  requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
}).observe(document.getElementById("answer"), {childList: true});
field.value = nodes;
field.dispatchEvent(new Event("input"));"""


def time_changes() -> None:
    bench, page = Workbench("llama-3-70b", "--port", "0"), Page()
    try:
        page.open(bench.address)
        times = []
        for nodes in (32, 64, 128, 64) * 5:
            times.append(page.driver.execute_async_script(TIMED_CHANGE, nodes))
            assert f" {8 * nodes:,} GPUs" in page.answer()
    finally:
        page.close()
        bench.close()
    print(f"A change to llama-3-70b is on the screen in {statistics.median(times):.3f} s, the median of {len(times)}; "
          f"at worst {max(times):.3f} s. The target is 0.3 s.")


def time_simulations() -> None:
    job = {"cluster": {"node": "dgx-h100", "nodes": 4}, "model": "llama-3-8b", "training": {"global_batch": 128}}
    start = time.perf_counter()
    steps = {fabricsim.simulate(job, {"training.sequence": 1024 + 4 * index})["step_time_s"] for index in range(1000)}
    assert len(steps) > 500
    print(f"1,000 simulations of Llama 3 8B on 32 GPUs take {time.perf_counter() - start:.1f} s. The target is 10 s.")


if __name__ == "__main__":
    time_changes()
    time_simulations()
