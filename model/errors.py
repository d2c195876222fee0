"""The one exception that is meant for users' eyes."""


class FivewsError(Exception):
    """A fault that the user can mend. Its message is plain text that names the cause and the way out."""
