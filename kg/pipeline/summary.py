"""The result of a build."""

from dataclasses import dataclass, field

from legislation.text.messages import format_count


@dataclass
class BuildSummary:
    """The result of `build` or `remove`. `str(summary)` is the text that the command prints.

    Attributes:
        files_read: The number of new or changed source files that were read.
        files_unchanged: The number of source files that were skipped because they had not changed.
        acts: The number of acts in the whole graph, not only in this build.
        references: The number of references in the whole graph.
        pairs: The number of compared pairs of a directive and a national act in the whole graph.
        matches: The number of matches between their provisions.
        seconds: The elapsed time.
        failures: An error message for each file or pair that could not be added.
        notes: Warnings, such as the acts that may be incomplete.
    """

    files_read: int = 0
    files_unchanged: int = 0
    acts: int = 0
    references: int = 0
    pairs: int = 0
    matches: int = 0
    seconds: float = 0.0
    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        """True if there are no failures."""
        return not self.failures

    def __str__(self) -> str:
        files = f"{format_count(self.files_read, 'file')} read"
        files += f", {self.files_unchanged:,} unchanged" if self.files_unchanged else ""
        files += f", {len(self.failures):,} failed" if self.failures else ""
        return (
            f"{files} in {self.seconds:.1f} s. The graph has {format_count(self.acts, 'act')}, "
            f"{format_count(self.references, 'reference')} and {format_count(self.matches, 'match', 'es')} "
            f"in {format_count(self.pairs, 'pair')} of a directive and an act."
        )
