"""Remote players: agents that run on their owners' computers. `client` is that end, and the rest is the site's."""
