"""The package, held to the command line."""

import csv
import inspect
import io
import json
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr
from datetime import timedelta
from pathlib import Path
from typing import Any
from unittest import mock

import numpy

import fabricsim
import write_commands
from fabricsim import progress, worker

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
JOB = {"cluster": {"node": "dgx-h100", "nodes": 2}, "model": "gpt2", "training": {"global_batch": 64, "tokens": 1e11}}
FEW = ["pipeline", "context", "recompute", "zero"]
ENDLESS = {"training.global_batch": "16..90000"}


def printed(*words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([worker.find_program(), *words], capture_output=True, text=True)


def step_on(nodes: int) -> float:
    return float(fabricsim.simulate(JOB, {"cluster.nodes": nodes})["step_time_s"])


class Package(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        Path("job.yaml").write_text(json.dumps(JOB))

    def test_the_functions_are_those_of_todays_commands(self) -> None:
        self.assertTrue(write_commands.MODULE.read_text() == write_commands.module_text(),
                        "a command's options have changed; run tools/python/write_commands.py")
        self.assertEqual(inspect.signature(fabricsim.plan).parameters["top"].annotation, "int | None")

    def test_a_result_is_the_commands_json_and_prints_as_its_text(self) -> None:
        cases: list[tuple[fabricsim.Result, str]] = [
            (fabricsim.simulate("resnet-50", {"training.global_batch": numpy.int64(2048), "training.compile": True}),
             "simulate resnet-50 --set training.global_batch=2048 --set training.compile=true"),
            (fabricsim.simulate(Path("job.yaml"), {"cluster.degraded": [{"gpu": 1, "speed": 0.5}], "seed": None}),
             "simulate job.yaml --set cluster.degraded.0.gpu=1 --set cluster.degraded.0.speed=0.5"),
            (fabricsim.size("job.yaml", deadline=timedelta(days=2), max_gpus=16, fix=FEW),
             f"size job.yaml --deadline 2d --max-gpus 16 --fix {','.join(FEW)}"),
            (fabricsim.sweep("job.yaml", vary={"cluster.nodes": range(1, 3)}),
             "sweep job.yaml --vary cluster.nodes=1,2"),
            (fabricsim.collective("dgx-h100", sizes=["1KiB", "1MiB"], exact=True),
             "collective dgx-h100 --sizes 1KiB,1MiB --exact"),
            (fabricsim.kernel("l4", "gemm:m=8,n=8,k=8", "gemm:m=9,n=9,k=9"),
             "kernel l4 gemm:m=8,n=8,k=8 gemm:m=9,n=9,k=9"),
            (fabricsim.gpu(), "gpu")]
        for result, line in cases:
            self.assertEqual(result, json.loads(printed(*line.split(" "), "--json").stdout), line)
        self.assertEqual(f"{cases[0][0]}\n", printed(*cases[0][1].split()).stdout)

    def test_a_job_is_also_a_dict_or_another_result(self) -> None:
        step = fabricsim.simulate("job.yaml")["step_time_s"]
        jobs: list[dict[str, Any]] = [JOB, {"base": Path("job.yaml")}, fabricsim.show(JOB)]
        for job in jobs:
            self.assertEqual(fabricsim.simulate(job)["step_time_s"], step)
        cluster = fabricsim.import_(FIXTURES / "nvidia-smi/h100-mesh-4.txt", settings={"cluster.node.gpu": "h100-sxm"})
        self.assertEqual(fabricsim.simulate(cluster, {"model": "gpt2"})["gpus"], 4)
        both = fabricsim.compare([JOB, {**JOB, "cluster": "dgx-h100"}], fix=FEW)
        self.assertEqual(sorted(both.to_frame()["gpus"]), [8, 16])
        shards = [fabricsim.sweep(JOB, vary={"cluster.nodes": [1, 2]}, shard=f"{index}/2") for index in range(2)]
        self.assertEqual(fabricsim.merge(*shards)["results"][1]["step_time_s"], step)

    def test_a_file_is_read_anew_for_each_call(self) -> None:
        for nodes in (1, 4):
            Path("job.yaml").write_text(json.dumps({**JOB, "cluster": {"node": "dgx-h100", "nodes": nodes}}))
            self.assertEqual(fabricsim.simulate("job.yaml")["gpus"], 8 * nodes)

    def test_a_frame_has_the_rows_and_columns_of_the_csv(self) -> None:
        for result, words in ((fabricsim.plan("job.yaml", top=3, fix=FEW), ["plan", "--top=3", "--fix", ",".join(FEW)]),
                              (fabricsim.simulate("job.yaml"), ["simulate"])):
            rows = list(csv.DictReader(io.StringIO(printed(*words, "job.yaml", "--csv").stdout)))
            frame = result.to_frame()
            self.assertEqual(list(frame.columns), list(rows[0]))
            self.assertEqual(list(frame["step_time_s"]), [float(row["step_time_s"]) for row in rows])

    def test_a_notebook_gets_the_page_and_files_are_written_on_request(self) -> None:
        step = fabricsim.simulate(JOB, {"model.name": 'x"><script>'}, trace="trace.json")
        Path("trace.json").rename("kept.json")
        self.assertIn("Where the time goes", step.to_html())
        self.assertRegex(step._repr_html_() or "", r'^<iframe [^<]* srcdoc="[^"<]*"></iframe>$')
        self.assertEqual(sorted(os.listdir()), ["job.yaml", "kept.json"])
        self.assertEqual(fabricsim.simulate(JOB, html="step.html").to_html(), Path("step.html").read_text())
        self.assertIsNone(fabricsim.presets()._repr_html_())

        earlier = fabricsim.simulate("job.yaml")
        Path("job.yaml").write_text("base: resnet-50")
        self.assertRaisesRegex(RuntimeError, "has changed", earlier.to_html)

    def test_bad_input_raises_the_programs_message(self) -> None:
        Path("bad.yaml").write_text("model: gpt2\ncluster: {node: dgx-h100, nodes: 0}\n")
        with self.assertRaises(ValueError) as raised:
            fabricsim.simulate("bad.yaml")
        self.assertEqual(f"fabricsim: error: {raised.exception}\n", printed("simulate", "bad.yaml").stderr)
        with self.assertRaisesRegex(fabricsim.InputError, "^model: 'gpt3' is neither") as located:
            fabricsim.simulate({**JOB, "model": "gpt3"})
        self.assertEqual((located.exception.key, located.exception.line), ("model", 0))
        self.assertRaisesRegex(ValueError, "--top", fabricsim.plan, JOB, top=0)
        self.assertRaisesRegex(ValueError, "no file", fabricsim.simulate, "--help")
        self.assertRaises(TypeError, fabricsim.simulate, JOB, ["cluster.nodes=1"])

    def test_the_programs_warnings_are_pythons(self) -> None:
        Path("topology.conf").write_text("SwitchName=a Nodes=n[1-4]\nSwitchName=b Nodes=n[5-6]\n")
        with self.assertWarns(fabricsim.SimulationWarning) as warned:
            cluster = fabricsim.import_("topology.conf", settings={"cluster.node": "dgx-h100"})
        self.assertEqual(str(warned.warning), cluster["warnings"][0])
        self.assertEqual(warned.filename, __file__)

    def test_ctrl_c_stops_a_search_and_the_next_call_answers(self) -> None:
        step_on(1)
        busy = worker.idle[-1].process
        with self.assertRaises(KeyboardInterrupt):
            fabricsim.sweep(JOB, vary=ENDLESS, progress=lambda share: os.kill(os.getpid(), signal.SIGINT))
        self.assertIsNotNone(busy.returncode)
        self.assertGreater(step_on(1), 0)

    def test_an_abort_is_an_exception_and_simgrid_is_never_loaded_here(self) -> None:
        step_on(1)
        busy = worker.idle[-1].process
        subprocess.run(["prlimit", "--core=0", f"--pid={busy.pid}"], check=True)
        with self.assertRaisesRegex(RuntimeError, "ended without an answer"):
            fabricsim.sweep(JOB, vary=ENDLESS, progress=lambda share: busy.send_signal(signal.SIGABRT))
        self.assertGreater(step_on(1), 0)
        self.assertNotIn("simgrid", Path("/proc/self/maps").read_text())

    def test_a_search_ends_with_the_interpreter(self) -> None:
        script = f"""import fabricsim, os
fabricsim.presets()
print(fabricsim.worker.idle[-1].process.pid, flush=True)
fabricsim.sweep("job.yaml", vary={ENDLESS}, progress=lambda share: os.kill(os.getpid(), 9))"""
        orphan = int(subprocess.run([sys.executable, "-c", script], capture_output=True).stdout)
        gone = f"while grep -qs '^State:.[^Z]' /proc/{orphan}/status; do sleep 0.05; done"
        self.assertEqual(subprocess.run(["sh", "-c", gone], timeout=60).returncode, 0)

    def test_a_terminal_sees_progress_and_a_log_file_does_not(self) -> None:
        for is_terminal in (True, False):
            errors: Any = io.StringIO()
            errors.isatty = lambda: is_terminal
            with redirect_stderr(errors), mock.patch.object(progress, "FIRST_DRAW_AFTER_S", 0):
                fabricsim.sweep(JOB, vary={"cluster.nodes": [1, 2]})
            self.assertRegex(errors.getvalue(), r"^\rsweep +\d+% \[.*\r\x1b\[K$" if is_terminal else "^$")

    def test_threads_and_forked_processes_get_their_own_answers(self) -> None:
        expected = [step_on(nodes) for nodes in (1, 2, 4, 8)]
        parent = worker.idle[-1].process
        with multiprocessing.get_context("fork").Pool(2) as processes:
            self.assertEqual(processes.map(step_on, (1, 2, 4, 8)), expected)
        self.assertIsNone(parent.poll())
        with ThreadPoolExecutor(2) as threads:
            self.assertEqual(list(threads.map(step_on, (1, 2, 4, 8))), expected)
