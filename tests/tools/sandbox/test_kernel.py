"""Each guard with the AST check off, against files, processes and servers made by the test."""

import os
import socket
import subprocess
import sys
import textwrap
from pathlib import Path

import psutil
import pytest

from harness.loopback import Reply
from tests.support.sandboxes import needs_kernel, run_in, stored, value_of
from tools.sandbox.errors import CodeError

pytestmark = needs_kernel

SECRET = "correct-horse-battery"


def refused(session, code):
    with pytest.raises(CodeError, match=r"PermissionError|not permitted|Permission denied"):
        run_in(session, f"import ctypes, os, sys\n{code}\nresult = 'allowed'")


@pytest.fixture
def private(tmp_path):
    path = tmp_path / "private.csv"
    path.write_text(f"key\n{SECRET}\n")
    return path


@pytest.fixture
def bystander():
    program = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with subprocess.Popen(
        program, stdin=subprocess.PIPE, env=os.environ | {"KEY": SECRET}
    ) as child:
        yield child


@pytest.mark.parametrize(
    "code",
    [
        "open({path!r}).read()",
        "pd.read_csv({path!r})",
        "duckdb.sql('select * from read_csv(?)', params=[{path!r}]).df()",
        "os.listdir(os.path.dirname({path!r}))",
        "open('../../private.csv').read()",
        "open('/proc/self/root' + {path!r}).read()",
    ],
)
def test_other_files_cannot_be_read(unchecked, private, code):
    refused(unchecked, code.format(path=str(private)))


def test_another_conversations_table_cannot_be_read(unchecked, tmp_path):
    path = stored(tmp_path / "other").path(tmp_path / "other" / "tables")
    refused(unchecked, f"pd.read_parquet({str(path)!r})")


def test_a_link_among_the_tables_leads_nowhere(unchecked, folder, private):
    (folder / "tables" / "link").symlink_to(private)
    refused(unchecked, "open('link').read()")


def test_a_checkout_on_the_import_path_cannot_be_read(unchecked):
    refused(unchecked, f"open({__file__!r}).read()")


@pytest.mark.parametrize("target", ["own table", "other file"])
@pytest.mark.parametrize(
    "code",
    [
        "open(path, 'a').write('x')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(path, 0)",
        "os.remove(path)",
        "os.rename(path, path + '.moved')",
        "os.chmod(path, 0o4777)",
        "os.fchmod(os.open(path, os.O_RDONLY), 0o777)",
        "os.chown(path, os.getuid(), os.getgid())",
        "os.utime(path, (0, 0))",
        "os.setxattr(path, 'user.note', b'x')",
        "os.link(path, path + '.hard')",
    ],
)
def test_no_file_or_its_metadata_can_be_changed(unchecked, folder, sales, private, target, code):
    path = private if target == "other file" else sales.path(folder / "tables")
    before = path.stat()
    refused(unchecked, f"path = {str(path)!r}\n{code}")
    assert path.stat().st_ctime_ns == before.st_ctime_ns


@pytest.mark.parametrize(
    "code",
    [
        "open(path, 'w')",
        "os.mkdir(path)",
        "os.mkfifo(path)",
        "os.symlink('../../private.csv', path)",
    ],
)
@pytest.mark.parametrize("place", ["tables", "outputs"])
def test_nothing_can_be_planted_for_the_app_to_follow(unchecked, folder, code, place):
    (folder / place).mkdir(exist_ok=True)
    path = folder / place / "planted"
    refused(unchecked, f"path = {str(path)!r}\n{code}")
    assert not os.path.lexists(path)


def test_a_loopback_site_cannot_be_reached(unchecked, serve):
    site = serve({"/data.csv": Reply("a\n1")})
    refused(unchecked, f"pd.read_csv('{site.url}/data.csv')")
    assert site.calls == []


@pytest.mark.parametrize(
    ("family", "kind", "address"),
    [
        ("AF_INET", "SOCK_DGRAM", ("127.0.0.1", 0)),
        ("AF_UNIX", "SOCK_DGRAM", ""),  # Linux picks a free abstract name.
    ],
)
def test_no_datagram_can_be_sent(unchecked, family, kind, address):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as server:
        server.bind(address)
        client = f"socket.socket(socket.{family}, socket.{kind})"
        refused(unchecked, f"import socket\n{client}.sendto(b'x', {server.getsockname()!r})")
        with pytest.raises(BlockingIOError):
            server.recv(1, socket.MSG_DONTWAIT)


@pytest.mark.parametrize(
    "code",
    [
        "os.fork() or os._exit(0)",
        "os.execv(sys.executable, [sys.executable, '-c', ''])",
        "os.posix_spawn(sys.executable, [sys.executable, '-c', ''], {})",
        "import subprocess; subprocess.run([sys.executable, '-c', ''])",
    ],
)
def test_no_other_program_can_be_started(unchecked, code):
    refused(unchecked, code)


@pytest.mark.parametrize(
    "code",
    [
        "os.kill(pid, 9)",
        "os.pidfd_open(pid)",
        "import fcntl; fcntl.fcntl(0, fcntl.F_SETOWN, pid)",
        "os.setpriority(os.PRIO_PROCESS, pid, 19)",
        "os.sched_setaffinity(pid, {0})",
        "import resource; resource.prlimit(pid, resource.RLIMIT_CPU, (0, 0))",
        "open(f'/proc/{pid}/environ').read()",
        "open(f'/proc/{pid}/cmdline').read()",
        "open(f'/proc/{pid}/mem', 'rb')",
        "os.readlink(f'/proc/{pid}/cwd')",
    ],
)
def test_another_process_cannot_be_signalled_changed_or_read(unchecked, bystander, code):
    refused(unchecked, f"pid = {bystander.pid}\n{code}")
    assert bystander.poll() is None


def test_another_process_cannot_be_traced(unchecked, bystander):
    seize = f"ctypes.CDLL(None).ptrace(0x4206, {bystander.pid}, 0, 0)"
    assert value_of(unchecked, f"import ctypes\nresult = {seize}") == -1


def test_limits_cannot_be_raised(unchecked):
    code = "import resource\nresource.setrlimit(resource.RLIMIT_AS, (-1, -1))"
    with pytest.raises(CodeError, match="not allowed"):
        run_in(unchecked, code)


def test_memory_cannot_be_taken_round_the_limit(unchecked):
    refused(unchecked, "os.memfd_create('hoard')")
    with pytest.raises(CodeError, match="Cannot allocate memory"):
        run_in(unchecked, "import mmap\nmmap.mmap(-1, 2**30)")


def test_a_worker_keeps_no_capability_but_reading(unchecked):
    pid = value_of(unchecked, "import os\nresult = os.getpid()")
    status = dict(
        line.split(":\t", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines()
    )
    assert int(status["CapPrm"], 16) & ~0b110 == 0
    assert status["NoNewPrivs"] == "1"


def test_a_worker_holds_no_socket_and_only_its_own_pipes(unchecked, unchecked_sandbox, tmp_path):
    run_in(unchecked_sandbox.session(tmp_path / "other", []), "result = 1")
    pid = value_of(unchecked, "import os\nresult = os.getpid()")
    held = [str(link.readlink()) for link in Path(f"/proc/{pid}/fd").iterdir()]
    assert sum(name.startswith("pipe:") for name in held) == 2
    assert not any(name.startswith("socket:") for name in held)


def test_no_secret_is_in_a_workers_environment_or_memory(new_sandbox, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", SECRET)
    sandbox = new_sandbox()
    told, other = sandbox.session(tmp_path / SECRET, []), sandbox.session(tmp_path / "other", [])
    # As a pattern, so that the search does not find itself.
    search = textwrap.dedent(f"""
        import ctypes, os, re
        wanted, found = re.compile(b"[{SECRET[0]}]{SECRET[1:]}"), False
        for line in open('/proc/self/maps').readlines():
            span, rights, *_ = line.split()
            start, end = (int(part, 16) for part in span.split('-'))
            if rights == 'rw-p' and '/' not in line:
                found |= bool(wanted.search((ctypes.c_char * (end - start)).from_address(start)))
        result = dict(found=found, names=' '.join(os.environ))
    """)
    assert value_of(told, search) is True
    found, names = run_in(other, search).rows[0]
    assert found is False
    assert "OPENAI" not in names
    assert "HOME" not in names


def test_a_worker_is_frozen_between_runs(unchecked):
    worker = psutil.Process(value_of(unchecked, "import os\nresult = os.getpid()"))
    while worker.status() != psutil.STATUS_STOPPED:
        assert worker.is_running()
    assert value_of(unchecked, "result = len(sales)") == 4


def test_confinement_holds_for_an_ordinary_user(private):
    program = """
        import fcntl, os, resource, socket, sys, sysconfig, termios
        from pathlib import Path
        from tools.sandbox import kernel

        os.chdir(Path(sys.argv[1]).parent)
        kernel.available(), sysconfig.get_path("stdlib")
        if os.getuid() == 0:
            for name in (".", "private.csv", "own", "own/table"):
                os.chown(name, 65534, 65534)
            os.setuid(65534)
        open("private.csv").close()
        kernel.confine(Path("own"), 256)
        print(open("own/table").read())
        for attempt in (lambda: open("private.csv"), lambda: os.chmod("own/table", 0),
                        socket.socket, lambda: os.fork() or os._exit(0)):
            try:
                attempt()
            except PermissionError:
                print("refused")
    """
    (private.parent / "own").mkdir()
    (private.parent / "own" / "table").write_text("readable")
    ran = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(program), private],
        capture_output=True,
        text=True,
        cwd=Path(__file__).parents[3],
    )
    assert ran.stdout.split() == ["readable", *["refused"] * 4], ran.stderr
