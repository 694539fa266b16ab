"""The REST API, under /api/v1/. Each view is thin around the function that the page and the command call."""
