"""Benchmarks PDF parsing against pdfminer.six's text extraction, and the scaling of each reader with input size."""

import io
import logging
import re
import time

import pypdfium2
from figures import Figure
from pdfminer.high_level import extract_text

from legislation.reader.acts import read_acts


def measure_cpu_seconds(function, *arguments):
    """Return the CPU time of a call, which is independent of other processes."""
    start_time = time.process_time()
    function(*arguments)
    return time.process_time() - start_time


def compare_with_pdfminer(data_directory):
    files = [path.read_bytes() for path in sorted(data_directory.glob("gazette/pdf/fek-[ab]-*.pdf"))]
    page_count = sum(len(pypdfium2.PdfDocument(file)) for file in files)
    nomokg_seconds = sum(measure_cpu_seconds(read_acts, file, "issue") for file in files)
    pdfminer_seconds = sum(measure_cpu_seconds(extract_text, io.BytesIO(file)) for file in files)
    return Figure(
        f"{len(files)} gazette PDFs, {page_count} pages, to provisions, on one core",
        f"{page_count / nomokg_seconds:.0f} pages/s",
        f"pdfminer.six, the text alone: {page_count / pdfminer_seconds:.0f} pages/s",
        f"{pdfminer_seconds / nomokg_seconds:.1f}",
        "5",
    )


def repeat_pages(file, repeat_count):
    source, enlarged, buffer = pypdfium2.PdfDocument(file), pypdfium2.PdfDocument.new(), io.BytesIO()
    enlarged.import_pages(source, [0, *list(range(1, len(source) - 1)) * repeat_count])
    enlarged.save(buffer)
    return buffer.getvalue()


def make_span_repeater(pattern):
    """Return a function that repeats the span from the first match of `pattern` to the last."""

    def enlarge_file(file, repeat_count):
        first, *_, last = (match.start() for match in re.finditer(pattern.encode(), file))
        return file[:first] + file[first:last] * repeat_count + file[last:]

    return enlarge_file


ENLARGER_BY_FILE = {
    "gazette/pdf/fek-a-2020-136_law-4706-2020.pdf": repeat_pages,
    "formats/formex/32016R0679/gdpr.fmx.xml": make_span_repeater("<CONSID>"),
    "formats/eurlex-html/32019L0771.fr.xhtml": make_span_repeater('<div class="eli-subdivision" id="art_'),
    "formats/eurlex-html/31995L0046.en.html": make_span_repeater(r"<p> ?Article \d"),
    "formats/akn-it/dlgs-2005-82.xml": make_span_repeater("<chapter "),
    "formats/irish/act-2018-7.xml": make_span_repeater("<part "),
    "formats/irish/act-2015-29.print.html": make_span_repeater('<a name="sec'),
    "transposition/32001L0095-IE/directive.en.txt": make_span_repeater(r"\nArticle \d+\s"),
}


def measure_scaling_ratio(file, name, enlarge_file):
    """Return the ratio of the CPU time per word at ten times the size to that at the original size."""
    small, large = (enlarge_file(file, repeat_count) for repeat_count in (1, 10))
    small_seconds, large_seconds = (
        min(measure_cpu_seconds(read_acts, content, name) for _ in range(3)) for content in (small, large)
    )
    small_word_count, large_word_count = (read_acts(content, name)[0].coverage.words for content in (small, large))
    return (large_seconds / large_word_count) / (small_seconds / small_word_count)


def run_benchmark(context):
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    yield compare_with_pdfminer(context.data_directory)
    ratios = [
        measure_scaling_ratio((context.data_directory / name).read_bytes(), name, enlarge_file)
        for name, enlarge_file in ENLARGER_BY_FILE.items()
    ]
    yield Figure(
        f"Time for each word, when a file is made ten times as long; {len(ratios)} formats",
        f"{min(ratios):.1f} to {max(ratios):.1f} times",
        target="linear",
    )
