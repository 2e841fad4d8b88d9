"""How much is read. Past a limit, a file is refused before the work begins."""

from extraction.formats.problems import UnreadableFileError, gettext_noop

MAX_MEGABYTES = 1000  # an upload, or a file that is read as a stream
MAX_DOCUMENT_MEGABYTES = 200  # Word, PDF and Excel, which are opened whole
MAX_UNPACKED_DOCUMENT_MEGABYTES = 500
MAX_MARKED_UP_MEGABYTES = 10  # Markdown and brat, which are parsed whole
MAX_UNPACKED_MEGABYTES = 4000  # a ZIP, with the ZIPs inside it
MAX_FILES = 50_000
MAX_NESTING = 4
MAX_RECORD_LENGTH = 5_000_000  # characters of a line, or of one JSON record
MAX_CELLS = 20_000_000  # of a sheet, empty ones included


def check_size(size: int, megabytes: float) -> None:
    if size > megabytes * 2**20:
        template = gettext_noop("The file is larger than %(limit)s MB. Split it into several.")
        raise UnreadableFileError(0, template, limit=megabytes)


def check_unpacked_size(size: int, megabytes: float) -> None:
    if size > megabytes * 2**20:
        template = gettext_noop("The file unpacks to more than %(limit)s MB. Split it up.")
        raise UnreadableFileError(0, template, limit=megabytes)


def check_length(length: int, line: int) -> None:
    if length > MAX_RECORD_LENGTH:
        template = gettext_noop("A line or record is longer than %(limit)s characters. Split it.")
        raise UnreadableFileError(line, template, limit=f"{MAX_RECORD_LENGTH:,}")
