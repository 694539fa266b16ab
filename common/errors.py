"""The one exception that users are meant to read."""


class Refusal(ValueError):
    """A request that cannot be met. Its text names the cause and is shown as it is."""
