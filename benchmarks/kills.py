"""Kills builds at random times, and checks that the graph is consistent and that the next build resumes."""

import os
import random
import shutil
import signal
import subprocess
import time

from commands import NOMOKG, measure_nomokg
from figures import Figure

import kg

KILL_COUNT = 50


def run_benchmark(context):
    rng, work_directory = random.Random(1), context.work_directory / "kills"
    shutil.rmtree(work_directory, ignore_errors=True)
    issues = rng.sample([file for file in context.gazette_files if file.stat().st_size < 300_000], 80)
    kg.build(issues[:10], graph=work_directory / "before", targets=context.target_files)

    def export_dump(graph):
        return kg.export(work_directory / "dump.nt", graph=graph).read_bytes()

    graph = shutil.copytree(work_directory / "before", work_directory / "graph")
    command = ("build", *map(str, issues), "--graph", str(graph))
    seconds = measure_nomokg(*command).seconds
    old_dump, new_dump = export_dump(work_directory / "before"), export_dump(graph)
    dumps_after_kill, resumed_count = [], 0
    while len(dumps_after_kill) < KILL_COUNT:
        shutil.rmtree(graph)
        shutil.copytree(work_directory / "before", graph)
        process = subprocess.Popen((*NOMOKG, *command), stderr=subprocess.DEVNULL, process_group=0)
        time.sleep(rng.uniform(0, seconds))
        os.killpg(process.pid, signal.SIGKILL)
        if process.wait():
            dumps_after_kill.append(export_dump(graph))
            kg.build(issues, graph=graph)
            resumed_count += export_dump(graph) == new_dump
    old_count, new_count = dumps_after_kill.count(old_dump), dumps_after_kill.count(new_dump)
    yield Figure(
        f"{KILL_COUNT} builds that add 70 issues to 10, each killed at a random moment",
        f"{old_count} left the old graph, {new_count} the new one, "
        f"{KILL_COUNT - old_count - new_count} an inconsistent one; "
        f"{resumed_count} next builds produced the expected dump",
        target="none inconsistent",
    )
