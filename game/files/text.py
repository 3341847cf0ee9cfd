from world.files.text import MAX_BYTES, File, decode

__all__ = ["MAX_BYTES", "File", "decode"]
