"""Writing a page of feedback for each student of a contest."""

from functools import partial
from pathlib import Path

from common.errors import Refusal
from common.files import write_file
from common.names import quoted
from redscience.management import foreground
from tournaments.models import Entry, Final


def check_folder(folder: str, hand_ins: str) -> None:
    """Refuse before the final is played, rather than after."""
    path = Path(folder).resolve()
    if not folder or not (path.is_dir() or (path.parent.is_dir() and not path.exists())):
        raise Refusal(f"Cannot write in {quoted(folder)}: it is a file, or lies in a folder that does not exist.")
    if path.is_relative_to(Path(hand_ins).resolve()):
        raise Refusal(f"{quoted(folder)} lies among the hand-ins. Name another folder for --feedback.")


def write(folder: str, final: Final) -> None:
    from tournaments.review.feedback import gathering, showing  # these load the engine

    marked = Entry.objects.filter(pk__in=[row["entry"] for row in final.rows], loads=True)
    asked = [*map(gathering.request, marked.select_related("contest__game"))]
    for feedback in asked:
        foreground.finish(feedback.work, partial(gathering.progress, feedback.pk))
    Path(folder).mkdir(exist_ok=True)
    for name, page in showing.pages_to_send(final):
        write_file(str(Path(folder) / name), [page.encode()])
