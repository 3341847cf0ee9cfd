"""Opens the zip archive of a KMZ, XLSX or ODS file, once it is known to unpack to a bearable size."""

import zlib
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from django.utils.translation import gettext as _

from game.files.places.collector import Collector
from world.files.text import File

MAX_UNPACKED_MEGABYTES = 100
MAX_UNPACKED_BYTES = MAX_UNPACKED_MEGABYTES * 1024 * 1024
MAX_MEMBERS = 10_000
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)


def open_archive(file: File, collector: Collector) -> ZipFile:
    """Every member has been unpacked once, so reading it again is safe."""
    try:
        archive = ZipFile(BytesIO(file.content))
        members = archive.infolist()
        if len(members) > MAX_MEMBERS:
            collector.refuse("", _("it holds more than %(limit)s files.") % {"limit": f"{MAX_MEMBERS:,}"})
        size = 0
        for member in members:
            # The other methods unpack without a bound on one step's output.
            if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise BadZipFile
            # Left to itself, zipfile stops at the stated size, and a later read() in one step would not.
            stated, member.file_size = member.file_size, MAX_UNPACKED_BYTES + 2**21
            start = size
            with archive.open(member) as stream:
                while chunk := stream.read(2**20):
                    size += len(chunk)
                    if size > MAX_UNPACKED_BYTES:
                        collector.refuse(
                            "", _("it unpacks to more than %(limit)s MB.") % {"limit": MAX_UNPACKED_MEGABYTES}
                        )
            if size - start != stated:
                raise BadZipFile
            member.file_size = stated
    except _DAMAGE:
        collector.refuse("", _("it is damaged, has a password, or is not what its name says. Save it again."))
    return archive
