"""Printing. Whatever comes from a customer or a file is printed as plain text."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeElapsedColumn
from rich.table import Table

from tierone.domain.conversation.inquiry import Reply
from tierone.domain.progress import watching

out = Console(markup=False, highlight=False, emoji=False)
errors = Console(stderr=True, markup=False, highlight=False, emoji=False)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Bars on a terminal; elsewhere a line for each tenth."""
    tasks: dict[str, TaskID] = {}
    tenths: dict[str, int] = {}
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    bars = Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal)

    def show(step: str, done: int, total: int) -> None:
        if step not in tasks:
            tasks[step] = bars.add_task(step)
        bars.update(tasks[step], completed=done, total=total or None)
        tenth = 10 * done // total if total else 0
        if not errors.is_terminal and tenths.get(step) != tenth:
            tenths[step] = tenth
            errors.print(f"{step}: {done} of {total}" if total else step)

    with bars, watching(show):
        yield


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, pad_edge=False, show_header=any(headings))
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*("-" if cell is None else str(cell) for cell in row))
    out.print(table)


def why(reply: Reply) -> str:
    """The evidence for a reply, in a line."""
    parts = [reply.type + (f" ({', '.join(reply.reasons)})" if reply.reasons else "")]
    if reply.intent:
        parts.append(reply.intent.category)
    if reply.confidence is not None:
        parts.append(f"confidence {reply.confidence:.2f}")
    if reply.sources:
        parts.append(f'from "{reply.sources[0].title}"')
    if reply.contact_count > 1:
        parts.append(f"contact {reply.contact_count}, threshold {reply.threshold_used}")
    if reply.ticket_id:
        parts.append(f"{reply.priority} priority ticket {reply.ticket_id}")
    return "; ".join(parts)
