"""Reading an uploaded sheet."""

from django.core.files.uploadedfile import UploadedFile

from common.errors import Refusal
from common.files.sheets import sheet_text
from common.web import MAX_TEXT_BYTES


def uploaded_sheet(file: UploadedFile) -> str:
    """CSV or a workbook, as text that is short enough for a page to send back in a form."""
    if (file.size or 0) <= MAX_TEXT_BYTES:
        text = sheet_text(file.read())
        if len(text.encode()) <= MAX_TEXT_BYTES:
            return text
    raise Refusal(f"The file is larger than {MAX_TEXT_BYTES >> 20} MB, or holds more text than that.")
