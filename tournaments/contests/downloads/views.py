"""The page on which a contest's owner uploads a download, checks what was understood, and enters it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from common.errors import Refusal
from common.files.sheets import sheet_text
from common.names import printable
from common.web import Form, number_in, telling, uploaded_text
from common.wording import counted
from players.accounts.access import for_trainers
from players.agents import versions
from players.models import Account
from tournaments.contests import access
from tournaments.contests.class_lists import read_class_list
from tournaments.contests.downloads import entering, items
from tournaments.models import Contest
from tournaments.models.contests import Download


class DownloadForm(Form):
    file = forms.FileField(
        label="The hand-ins",
        allow_empty_file=True,
        help_text=(
            "The zip that Moodle or Canvas gives you, or one with a file or a folder for each student. "
            f"Up to {items.MAX_BYTES >> 20} MB."
        ),
    )
    roster = forms.FileField(
        label="Class list, if you have one",
        required=False,
        allow_empty_file=True,
        help_text="Moodle’s grading worksheet or Canvas’s gradebook, so that the marks can go back; or any roster.",
    )

    def save(self, contest: Contest, account: Account) -> None:
        """Keep the files, with what was understood of them. A refusal becomes one of the form's errors."""
        file, roster = self.cleaned_data["file"], self.cleaned_data["roster"]
        download = Download(contest=contest, name=printable(file.name))
        with self.blaming("roster"):
            if roster is not None:
                download.class_list = uploaded_text(roster, sheet_text)
                read_class_list(download.class_list)
        if self.errors:
            return
        with self.blaming("file"):
            versions.check_upload(account)
            download.data = file.read(items.MAX_BYTES + 1)
            download.summary = _understand(download).summary()
            download.save()
            contest.downloads.filter(pk__lt=download.pk).delete()


def _understand(download: Download) -> entering.Reading:
    if download.contest.takes == Contest.Takes.AIS:
        raise Refusal("This contest takes only AIs. Change that under Edit.")
    class_lists = [read_class_list(download.class_list)] if download.class_list else []
    return entering.understand(download.contest, items.in_archive(bytes(download.data)), class_lists)


@for_trainers
def upload(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    contest = access.managed_contest(account, pk)
    if "enter" in request.POST:
        with telling(request):
            _enter(request, contest, account)
            return redirect(contest)
        return redirect(request.path)
    if "discard" in request.POST:
        contest.downloads.all().delete()
        return redirect(request.path)
    form = DownloadForm(request.POST, request.FILES) if request.method == "POST" else DownloadForm()
    if form.is_valid():
        form.save(contest, account)
        if not form.errors:
            return redirect(request.path)
    download = None if form.errors else contest.downloads.defer("data", "class_list").last()
    context = {"contest": contest, "form": form, "download": download, "uploads": versions.uploads_are_on()}
    return render(request, "contests/download.html", context)


def _enter(request: HttpRequest, contest: Contest, account: Account) -> None:
    download = contest.downloads.filter(pk=number_in(request.POST["enter"]) or 0).first()
    if download is None:
        raise Refusal("That download has been entered, discarded or replaced already.")
    versions.check_upload(account)
    reading = _understand(download)
    entering.enter(reading, uploaded=True)
    download.delete()
    messages.success(request, f"Entered {counted(len(reading.hand_ins), 'hand-in')}. Run the final when you are ready.")
