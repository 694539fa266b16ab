"""SQLite waits for its write lock in ever longer sleeps, and so misses the short gaps that a running tournament leaves.
Here a transaction asks every millisecond, so a person's move gets in at the first gap."""

import sqlite3
import time

from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    def _start_transaction_under_autocommit(self) -> None:
        patience = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + patience
        with self.wrap_database_errors:
            self.connection.execute("PRAGMA busy_timeout = 0")
            try:
                while not self._begin(last_try=time.monotonic() > deadline):
                    time.sleep(0.001)
            finally:
                self.connection.execute(f"PRAGMA busy_timeout = {1000 * patience}")

    def _begin(self, last_try: bool) -> bool:
        try:
            self.connection.execute("BEGIN IMMEDIATE")  # a transaction that took the lock later could not wait for it
        except sqlite3.OperationalError as error:
            if last_try or (error.sqlite_errorcode & 0xFF) != sqlite3.SQLITE_BUSY:
                raise
            return False
        return True
