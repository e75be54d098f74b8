"""Limits, and replies that the code forged."""

import json
import threading

import pytest

from tests.support.sandboxes import needs_kernel, run_in, value_of
from tools.context import RunContext
from tools.errors import Cancelled
from tools.sandbox.errors import CodeError

REPLY_PIPE = """
import gc, io, os, stat, time
pipe = next(
    file for file in gc.get_objects()
    if isinstance(file, io.BufferedWriter) and not file.closed
    and stat.S_ISFIFO(os.fstat(file.fileno()).st_mode)
)
"""


def forging(content):
    content = content if isinstance(content, bytes) else json.dumps(content).encode() + b"\n"
    return f"{REPLY_PIPE}pipe.write({content!r}); pipe.flush(); time.sleep(30)"


@pytest.mark.parametrize("confine", [True, False])
def test_time_and_memory_limits_hold_at_either_level(new_sandbox, folder, sales, confine):
    sandbox = new_sandbox(confine, seconds=0.3, long_seconds=60, memory_mb=300)
    session = sandbox.session(folder, [sales])
    with pytest.raises(CodeError, match="over 300 MB of memory"):
        run_in(session, "import time\nheld = np.ones(10**8)\ntime.sleep(30)", long=True)
    with pytest.raises(CodeError, match=r"over 0\.3 s"):
        run_in(session, "while True: pass")
    slow = run_in(session, "import time\ntime.sleep(0.4)\nresult = len(sales)", long=True)
    assert slow.rows == [[4]]


def test_stop_ends_running_code_and_the_next_run_works(unchecked):
    context = RunContext()
    threading.Timer(0.2, context.stop.set).start()
    with pytest.raises(Cancelled):
        run_in(unchecked, "while True: pass", context)
    assert value_of(unchecked, "result = len(sales)") == 4


@pytest.mark.parametrize("code", ["import os; os._exit(1)", "import ctypes; ctypes.string_at(0)"])
def test_a_crash_is_a_sentence_and_the_next_run_works(unchecked, code):
    with pytest.raises(CodeError, match="process ended"):
        run_in(unchecked, code)
    assert value_of(unchecked, "result = len(sales)") == 4


def test_printing_does_not_reach_the_app(unchecked, capfd):
    assert value_of(unchecked, "print('x' * 10**7)\nresult = 1") == 1
    assert capfd.readouterr() == ("", "")


def test_a_huge_result_is_refused(unchecked):
    with pytest.raises(CodeError, match="over 1 MB"):
        run_in(unchecked, "result = ['x' * 5000] * 1000")


def test_threads_are_limited(unchecked):
    code = """
import threading, time
threading.stack_size(2**16)
for _ in range(200):
    threading.Thread(target=time.sleep, args=(30,)).start()
time.sleep(30)
"""
    with pytest.raises(CodeError, match="threads"):
        run_in(unchecked, code)


def test_downloads_count_together_towards_the_disk_limit(unchecked, folder):
    code = "result = 1\ndownloads = {{'big': pd.DataFrame({{'a': ['{}' * 99] * {}}})}}"
    with pytest.raises(CodeError, match="would pass 1 MB"):
        run_in(unchecked, code.format("a", 20_000))
    run_in(unchecked, code.format("b", 6000))
    with pytest.raises(CodeError, match="would pass 1 MB"):
        run_in(unchecked, code.format("c", 6000))
    assert len(list((folder / "outputs").iterdir())) == 1


@needs_kernel
@pytest.mark.parametrize(
    "content",
    [
        b"not json\n",
        b"[" * 10_000 + b"\n",
        b'{"id": 0, "columns": ["a"], "rows": [[NaN]], "row_count": 1}\n',
        {"id": 7},
        {"id": 0, "columns": ["a"], "rows": [[1, 2]], "row_count": 1},
        {"id": 0, "columns": ["a"], "rows": [[{"nested": 1}]], "row_count": 1},
        {"id": 0, "downloads": [{"name": "a", "size": -1}]},
        {"id": 0, "figure": '{"data": 1}'},
    ],
    ids=range(8),
)
def test_a_malformed_reply_is_refused(unchecked, content):
    with pytest.raises(CodeError, match=r"no readable answer|could not be read"):
        run_in(unchecked, forging(content))


@needs_kernel
def test_a_forged_download_stays_in_outputs_and_holds_no_formula(unchecked, folder):
    header = {"id": 0, "downloads": [{"name": "../../escape", "size": 7}]}
    forged = json.dumps(header).encode() + b"\na\n=1+1\n"
    (download,) = run_in(unchecked, forging(forged)).downloads
    assert download.name == "escape.csv"
    assert (folder / "outputs" / download.file).read_text("utf-8-sig") == "a\n'=1+1\n"
