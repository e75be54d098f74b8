"""Small PDF files, written operator by operator."""

SCAN = b"q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q\n"
LOCK = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>/ID[<00><00>]" % (
    b"1" * 64,
    b"2" * 64,
)


def text(*lines, x=72, y=700, size=11):
    """Lines set from (x, y) down. An empty one leaves a gap."""
    return b"".join(
        b"BT /F1 %d Tf %d %d Td (%s) Tj ET\n" % (size, x, y - 14 * n, line.encode("cp1252"))
        for n, line in enumerate(lines)
        if line
    )


def ruled_table(rows, y=600):
    return b"".join(
        b"%d %d 120 20 re S\n" % (72 + 120 * c, y - 20 * r)
        + text(cell, x=76 + 120 * c, y=y - 20 * r + 6)
        for r, row in enumerate(rows)
        for c, cell in enumerate(row)
    )


def pdf(*pages, trailer=b""):
    kids = b" ".join(b"%d 0 R" % (4 + 2 * n) for n in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for page in pages:
        objects.append(
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents %d 0 R"
            b"/Resources<</Font<</F1 3 0 R>>>>>>" % (len(objects) + 2)
        )
        objects.append(b"<</Length %d>>\nstream\n%s\nendstream" % (len(page), page))
    file, index = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    ending = b"xref\n0 %d\n%strailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n"
    return file + ending % (size, index, size, trailer, len(file))
