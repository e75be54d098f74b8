import subprocess
import sys
import textwrap
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from tests.support.sandboxes import needs_kernel, run_in, value_of
from tools.context import RunContext
from tools.errors import Cancelled
from tools.sandbox.errors import CodeError
from tools.sandbox.pool import Sandbox

PID = "import os\nresult = os.getpid()"


def worker_of(sandbox, folder):
    return psutil.Process(value_of(sandbox.session(folder, []), PID))


def ends(process):
    deadline = time.monotonic() + 20
    try:
        while process.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)
    except psutil.NoSuchProcess:
        pass
    return True


def test_each_conversation_has_one_worker_until_it_is_released(unchecked_sandbox, tmp_path):
    first = worker_of(unchecked_sandbox, tmp_path / "a")
    assert worker_of(unchecked_sandbox, tmp_path / "a") == first
    assert worker_of(unchecked_sandbox, tmp_path / "b") != first
    unchecked_sandbox.release(tmp_path / "a")
    assert ends(first)


def test_at_the_cap_the_longest_idle_goes_and_the_busy_are_waited_for(new_sandbox, tmp_path):
    sandbox = new_sandbox(max_workers=2)
    oldest, newer = worker_of(sandbox, tmp_path / "a"), worker_of(sandbox, tmp_path / "b")
    worker_of(sandbox, tmp_path / "c")
    assert ends(oldest)
    assert newer.is_running()

    def span(name):
        code = "import time\nstart = time.time()\ntime.sleep(0.1)\nresult = [start, time.time()]"
        return [row[0] for row in run_in(sandbox.session(tmp_path / name, []), code).rows]

    with ThreadPoolExecutor(6) as threads:
        spans = list(threads.map(span, "defgdd"))
    assert max(sum(start <= at < end for start, end in spans) for at, _ in spans) <= 2


def test_idle_workers_are_reaped_and_a_lost_parent_is_replaced(new_sandbox, tmp_path):
    sandbox = new_sandbox(idle_seconds=1)
    worker = worker_of(sandbox, tmp_path)
    parent = worker.parent()
    assert ends(worker)
    if sandbox.level == "kernel":
        parent.kill()
        assert ends(parent)
    assert worker_of(sandbox, tmp_path) != worker


def test_stop_ends_the_wait_for_a_busy_worker(unchecked, unchecked_sandbox, folder):
    run_in(unchecked, "result = 1")
    waiting = RunContext()
    with ThreadPoolExecutor(1) as threads:
        endless = threads.submit(run_in, unchecked, "while True: pass")
        time.sleep(0.2)
        threading.Timer(0.1, waiting.stop.set).start()
        with pytest.raises(Cancelled):
            run_in(unchecked, "while True: pass", waiting)
        while not endless.done():
            unchecked_sandbox.release(folder)
            time.sleep(0.05)
        assert isinstance(endless.exception(), CodeError)


@needs_kernel
def test_workers_die_with_an_app_that_is_killed(tmp_path):
    program = f"""
        import sys
        from pathlib import Path
        from tools.context import RunContext
        from tools.sandbox.pool import Sandbox

        session = Sandbox(check_code=False).session(Path(sys.argv[1]), [])
        print(session.run({PID!r}, RunContext(), title="").rows[0][0], flush=True)
        sys.stdin.read()
    """
    command = [sys.executable, "-c", textwrap.dedent(program), tmp_path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=Path(__file__).parents[3], **pipes) as app:
        worker = psutil.Process(int(app.stdout.readline()))
        parent = worker.parent()
        app.kill()
    assert ends(worker)
    assert ends(parent)


def test_the_weaker_level_works_checks_code_and_says_it_is_weaker(folder, sales):
    sandbox = Sandbox(confine=False)
    try:
        sandbox.warm_up()
        session = sandbox.session(folder, [sales])
        run_in(session, "print('noise')\ntotal = sales.revenue.sum()\nresult = total")
        assert value_of(session, "result = total * 2") == 751
        with pytest.raises(CodeError, match="cannot be imported"):
            run_in(session, "import os")
    finally:
        sandbox.close()
    assert sandbox.level == "process"
    assert "weaker" in sandbox.describe()
