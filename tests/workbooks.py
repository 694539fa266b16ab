"""Files for tests to upload."""

import io

import openpyxl
from django.core.files.uploadedfile import SimpleUploadedFile


def workbook(*sheets, active=0):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for place, rows in enumerate(sheets):
        sheet = book.create_sheet() if place else book.active
        for row in rows:
            sheet.append(row)
    book.active = active
    book.save(out)
    return out.getvalue()


def upload(data):
    return SimpleUploadedFile("file", data.encode() if isinstance(data, str) else data)
