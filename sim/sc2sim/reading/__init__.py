"""Reading files and names as people type them, with errors that say where the mistake is."""


class ReadingError(ValueError):
    """A file can't be read. The message names it, and has a line for each mistake."""
