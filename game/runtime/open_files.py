import sys

if sys.platform != "win32":
    import resource

# macOS allows no more than this, whatever its hard limit says.
WANTED = 10_240


def allow_many_sockets() -> None:
    """A laptop's default of 256 or 1,024 open files would turn phones away. Windows has no such limit."""
    if sys.platform != "win32":
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < WANTED:
            resource.setrlimit(resource.RLIMIT_NOFILE, (WANTED if hard < 0 else min(WANTED, hard), hard))
