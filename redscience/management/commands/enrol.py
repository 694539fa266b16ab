from typing import Any

from django.core.management.base import CommandParser

from players import accounts
from players.accounts import enrolment
from players.accounts.roster_encodings import read_roster_file
from players.models import Account
from redscience.management.base import RedscienceCommand, add_json


class Command(RedscienceCommand):
    help = "Enrol a class from a roster."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="CSV or .xlsx with a column of email addresses, and any names and roles")
        parser.add_argument(
            "--role",
            type=str.lower,
            choices=Account.Role.values,
            default=Account.Role.CREATOR.value,
            help="for students, and those with no role (default: creator)",
        )
        parser.add_argument("--dry-run", action="store_true", help="show who would be enrolled, and store nothing")
        parser.add_argument("--encoding", metavar="NAME", help="of a roster that is not in Unicode, such as cp1250")
        add_json(parser)

    def handle(self, *, file: str, role: str, dry_run: bool, json: bool, encoding: str | None, **_: Any) -> None:
        found = enrolment.preview(read_roster_file(file, encoding, self.stderr.write), None, role)
        closes_sign_up = accounts.sign_up_is_open() and not dry_run
        if not dry_run:
            enrolment.enrol(found)
        for warning in found.warnings:
            self.stderr.write(f"Warning: {warning}")
        if json:
            enrolled = [
                {"email": e.email, "name": e.name, "role": e.role, "new": not e.existing} for e in found.entries
            ]
            passed_over = [each._asdict() for each in found.passed_over]
            self.write_json({"enrolled": enrolled, "passed_over": passed_over, "warnings": found.warnings})
            return
        for entry in found.entries:
            self.stdout.write(f"{entry.name} ({entry.email}), {entry.role}")
        for row, reason in found.passed_over:
            self.stdout.write(f"Passed over row {row}: {reason}")
        done = "Would enrol" if dry_run else "Enrolled"
        self.stdout.write(f"{done} {len(found.entries):,}; passed over {len(found.passed_over):,}.")
        if closes_sign_up:
            self.stdout.write("Sign-up is now closed to everyone else. An Admin can open it on the People page.")
