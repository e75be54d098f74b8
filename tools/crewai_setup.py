"""CrewAI calls home, prompts and writes to the user's folder unless told otherwise."""

import atexit
import functools
import os
import shutil
import tempfile


@functools.cache
def silence_crewai() -> None:
    """Call before importing `crewai` or `crewai_tools`."""
    scratch = tempfile.mkdtemp(prefix="citecrew-crewai-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    os.environ.update(
        CREWAI_DISABLE_TELEMETRY="true",
        CREWAI_TRACING_ENABLED="false",
        CREWAI_DISABLE_VERSION_CHECK="true",
        CREWAI_STORAGE_DIR=scratch,
        # It would copy any `.env` above its own install folder into our environment.
        PYTHON_DOTENV_DISABLED="true",
    )
