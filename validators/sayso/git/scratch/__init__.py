"""A throwaway copy of the working tree, in which a command can run without touching the real one."""
