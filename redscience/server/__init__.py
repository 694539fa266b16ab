"""The processes of a running site: web servers, workers and their queue."""
