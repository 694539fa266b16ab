"""The processes of a running site: web servers, workers and their queue."""

from redscience import process

process.configure()  # every command, worker and web process imports this package as it starts
