"""What came of running a submission, and the limits under which it was run."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Limits:
    seconds: int = 20
    megabytes: int = 2000


@dataclass
class Outcome:
    seconds: int
    megabytes: int
    failures: dict[str, str | None] = field(default_factory=dict)  # by test; None if it passed
    cell_errors: list[tuple[int, str]] = field(default_factory=list)
    problem: str | None = None  # why there is no grade
    stops: dict[str, str] = field(default_factory=dict)  # where a limit struck, and its option
    needed_seconds: float = 0  # the least --seconds under which it would have gone the same way
    earlier: dict[str, int] = field(default_factory=dict)  # questions marked at a check, and where
    liberties: dict[str, list[str]] = field(default_factory=dict)  # by test: see `TestSide`

    def holds_under(self, limits: Limits) -> bool:
        """Whether running it again under these limits would change nothing."""
        stopped_by = set(self.stops.values())
        time_holds = "--seconds" not in stopped_by and limits.seconds >= self.needed_seconds
        memory_holds = "--memory" not in stopped_by and limits.megabytes >= self.megabytes
        return (time_holds or limits.seconds == self.seconds) and (
            memory_holds or limits.megabytes == self.megabytes
        )
