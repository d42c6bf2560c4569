"""Starting and ending processes on this machine. Loads fast, and without numpy."""
