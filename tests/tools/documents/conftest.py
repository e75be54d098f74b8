import io

import pytest

from tools.documents.read import read_document


@pytest.fixture
def upload(tmp_path):
    """Read text, bytes, or anything with a `save` method, as a file of that name."""

    def upload(name, content):
        if hasattr(content, "save"):
            content.save(saved := io.BytesIO())
            content = saved.getvalue()
        path = tmp_path / "stored"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_document(path, name)

    return upload
