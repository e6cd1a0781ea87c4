"""Measures full and incremental builds of the gazette and its export, and extrapolates to a million acts."""

import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from commands import measure_command, measure_nomokg
from figures import Figure
from tagger_speed import measure_paper_tokens_per_second

import kg
from kg.storage.graph_directory import GraphDirectory

GB, MILLION = 10**9, 10**6
DUMP_SCRIPT = """
import sys, pyoxigraph as ox
store = ox.Store.read_only(sys.argv[1])
store.dump(sys.argv[2], ox.RdfFormat.N_TRIPLES, from_graph=ox.DefaultGraph())
"""


def count_words(files):
    return sum(len(file.read_text(encoding="utf-8").split()) for file in files)


def run_clean_build(context, files, name, *options, cores=None):
    shutil.rmtree(context.work_directory / name, ignore_errors=True)
    targets = (argument for path in context.target_files for argument in ("--targets", path))
    return measure_nomokg("build", *files, *targets, "--graph", context.work_directory / name, *options, cores=cores)


def measure_full_builds(context, files, full_build):
    cores, word_count = len(os.sched_getaffinity(0)), count_words(files)
    # Use a separate process, so that TensorFlow's threads end before the next measurement.
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        paper_rate = executor.submit(measure_paper_tokens_per_second, context, cores).result()
    rate = word_count / full_build.seconds
    yield Figure(
        f"Building {len(files):,} gazette files, {word_count / MILLION:.1f} million words",
        f"{full_build.seconds:.0f} s: {rate:,.0f} words/s, in {full_build.peak_memory_bytes / GB:.1f} GB",
        f"The paper's tagger alone, on the same {cores} cores: {paper_rate:,.0f} tokens/s",
        f"{rate / paper_rate:.2f}",
        "1, in under 4 GB",
    )
    single_job_build = run_clean_build(context, files, "other", "--jobs", 1, cores=1)
    yield Figure(
        f"The same, with {cores} jobs against one",
        f"{full_build.seconds:.0f} s",
        f"One job pinned to one core: {single_job_build.seconds:.0f} s",
        f"{single_job_build.seconds / full_build.seconds:.2f}",
        "1.7 for two",
    )
    sample_build, word_fraction = run_clean_build(context, files[::10], "other"), count_words(files[::10]) / word_count
    yield Figure(
        f"Every tenth issue, {word_fraction:.1%} of the words",
        f"{sample_build.seconds:.1f} s: {sample_build.seconds / full_build.seconds:.1%} of the whole",
        target="about a tenth",
    )


def measure_incremental_builds(context, files, full_build):
    # Select the issue at the size-weighted median. The unweighted median issue has only two pages.
    sizes, cumulative_size = {file: file.stat().st_size for file in files}, 0
    half_size = sum(sizes.values()) / 2
    issue = next(
        file for file in sorted(files, key=sizes.get) if (cumulative_size := cumulative_size + sizes[file]) > half_size
    )
    keys, size = [act.key for act in kg.read(issue)], f"{count_words([issue]):,} words"
    for description, arguments, target in (
        ("Building all again, with nothing changed", ("build", *files), "under 2%"),
        (f"Removing the acts of an issue of {size}", ("remove", *keys), ""),
        ("Adding that issue", ("build", issue), "under 5%"),
    ):
        seconds = measure_nomokg(*arguments, "--graph", context.graph_directory).seconds
        yield Figure(description, f"{seconds:.1f} s: {seconds / full_build.seconds:.1%} of the whole", target=target)


def measure_export(context, triple_count):
    dump, store = (
        context.work_directory / "dump.nt",
        GraphDirectory(context.graph_directory).get_current_version() / "store",
    )
    baseline = measure_command(sys.executable, "-c", DUMP_SCRIPT, store, dump)
    dump.unlink()
    actual = measure_nomokg("export", dump, "--graph", context.graph_directory)
    dump.unlink()
    return Figure(
        f"Exporting {triple_count / MILLION:.1f} million triples",
        f"{actual.seconds:.0f} s, in {actual.peak_memory_bytes / GB:.2f} GB",
        f"pyoxigraph's `dump`: {baseline.seconds:.0f} s, in {baseline.peak_memory_bytes / GB:.2f} GB",
        f"{actual.seconds / baseline.seconds:.2f} of its time",
        "1.3 or less",
    )


def extrapolate_size(context, full_build, triple_count):
    directory = GraphDirectory(context.graph_directory)
    scale = MILLION / len(kg.query("acts", graph=context.graph_directory).rows)

    def extrapolate_gigabytes(path):
        return scale * sum(file.stat().st_size for file in path.rglob("*")) / GB

    hours = scale * full_build.seconds * len(os.sched_getaffinity(0)) / 3600
    return Figure(
        "A million such acts, extrapolated, not measured",
        f"{hours:.0f} core-hours; {scale * triple_count / GB:.1f} billion triples; "
        f"{extrapolate_gigabytes(directory.get_current_version()):.0f} GB of store and "
        f"{extrapolate_gigabytes(directory.objects_path):.0f} GB of objects",
    )


def run_benchmark(context):
    files = context.gazette_files
    full_build = run_clean_build(context, files, "graph")
    triple_count = len(GraphDirectory(context.graph_directory).open_store())
    extrapolation = extrapolate_size(context, full_build, triple_count)
    yield from measure_full_builds(context, files, full_build)
    yield measure_export(context, triple_count)
    yield from measure_incremental_builds(context, files, full_build)
    yield extrapolation
