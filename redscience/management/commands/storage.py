from typing import Any

from django.core.management.base import CommandParser
from django.template.defaultfilters import filesizeformat

from common.database import space
from redscience.management.base import RedscienceCommand, add_json


class Command(RedscienceCommand):
    help = "Show the space that each table takes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--compact", action="store_true", help="first rewrite the database without its gaps; the site waits for it"
        )
        add_json(parser)

    def handle(self, *, compact: bool, json: bool, **_: Any) -> None:
        if compact:
            space.compact()
        size = space.size()
        tables = space.table_sizes()
        if json:
            self.write_json({"bytes": size, "tables": dict(tables)})
        else:
            rows = [*tables, ("the whole database", size)]
            self.write_table(("table", "size"), [(name, filesizeformat(each)) for name, each in rows])
