"""One conversation's files: taking them in, replacing and removing them, and tidying up after."""

import shutil
import tempfile
from bisect import bisect
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from research.models import chosen_model
from research.provenance import mark_answers, tables_in_use
from research.quota import check_disk, reading_turn
from research.settings import Settings
from research.store.schema import ConversationRow, restore_zone
from research.store.store import Store
from research.uploads import Upload, download_link, hash_file, read_upload, relate_tables
from tools.errors import CitecrewError, NotFound
from tools.records import fingerprint
from tools.sandbox.conventions import TABLES_FOLDER
from tools.tables.names import find_unused_name
from tools.tables.options import ReadOptions
from tools.tables.table import Table, with_free_variables

MOST_UPLOADS = 200
INCOMING = ".incoming-"


class Attachments:
    """Every change holds the conversation's lock, so two files at once cannot take one name."""

    def __init__(self, store: Store, conversation: ConversationRow, settings: Settings) -> None:
        self._store = store
        self._id = conversation.id
        self._owner = conversation.owner
        self._settings = settings
        self._folder = store.folder(conversation.id)
        self._lock = FileLock(self._folder / "files.lock")

    def add(self, path: Path, name: str) -> Upload:
        """A file takes the place of one of the same name, which is set aside."""
        with self._changing() as scratch:
            return self._add(path, name, scratch, "")

    def add_link(self, link: str) -> Upload:
        """A link that is attached already keeps its name, and any other takes a free one."""
        with self._changing() as scratch:
            name = download_link(link, path := scratch / "download", self._settings)
            known = next((it.name for it in self.uploads() if it.link == link), None)
            return self._add(path, known or self._free_name(name), scratch, link)

    def fetch_again(self, name: str) -> Upload:
        """A linked file, renewed. A failure raises `CitecrewError`, and changes nothing."""
        if not (link := self._existing(name).link):
            raise CitecrewError(f"{name} did not come from a link; attach its new version.")
        with self._changing() as scratch:
            download_link(link, path := scratch / "download", self._settings)
            return self._renew(name, path, name, scratch, link)

    def connect(self, address: str) -> Upload:
        """Connecting to the same database again profiles it anew."""
        from research.connections import read_database

        with self._changing() as scratch:
            new = read_database(self._settings, address, scratch)
            old = next((it for it in self.uploads() if it.connection == new.connection), None)
            if old is None:
                self._check_room()
            name = old.name if old else self._free_name(new.name)
            taken = {t.variable for it in self.uploads() if it.name != name for t in it.tables}
            tables = [it.model_copy(update={"source": name}) for it in new.tables]
            new = new.with_changes(name=name, tables=with_free_variables(tables, taken))
            return self._take_in(new, old, scratch, "was connected again")

    def _add(self, path: Path, name: str, scratch: Path, link: str) -> Upload:
        old = self._find_upload(name)
        if old is None:
            self._check_room()
        elif old.connection:
            raise CitecrewError(f"A database is connected as {name}; give the file another name.")
        check_disk(self._store, self._owner, self._settings, path)
        new = self._read(path, name, scratch, {}).with_changes(link=link)
        origins = old.origins if old else []
        origins = origins if link else _add_origin(origins, path)
        if old and old.sha256 == new.sha256:
            old = old.with_changes(origins=origins, link=link or old.link)
            return self._put(old.with_changes(created_at=new.created_at))
        new = new.with_changes(origins=origins, earlier=old and old.with_changes(earlier=None))
        return self._take_in(new, old, scratch, "was replaced by another file")

    def _free_name(self, name: str) -> str:
        suffix = Path(name).suffix
        stems = {it.name.removesuffix(suffix).lower() for it in self.uploads()}
        return find_unused_name(name.removesuffix(suffix), stems, " ") + suffix

    def renew(self, name: str, path: Path, new_name: str) -> Upload:
        """A new version of a file, read as the last was, and known to code by the same names."""
        with self._changing() as scratch:
            return self._renew(name, path, new_name, scratch, "")

    def _renew(self, name: str, path: Path, new_name: str, scratch: Path, link: str) -> Upload:
        old = self._existing(name)
        if new_name != name and self._find_upload(new_name):
            raise CitecrewError(f"Another file named {new_name} is attached; remove it first.")
        if new_name == name and old.sha256 == hash_file(path, name, self._settings.upload_bytes):
            return old
        unrepeatable = old.options if chosen_model(self._settings) else old.suggested | old.options
        if any(it.skip_rows for it in unrepeatable.values()):
            raise CitecrewError(
                f"Rows of {name} were left out by number, which says nothing of a new version;"
                " attach that on the page, correct how it is read, and then update."
            )
        check_disk(self._store, self._owner, self._settings, path)
        stems = {Path(name).stem: Path(new_name).stem}
        chosen = {stems.get(key, key): it for key, it in old.options.items()}
        # What a model left out by number is for a model to judge again.
        suggested = {
            stems.get(key, key): it for key, it in old.suggested.items() if not it.skip_rows
        }
        others = [upload for upload in self.uploads() if upload.name != name]
        options = _merge_options(chosen, suggested)
        new = read_upload(path, new_name, scratch, others, self._settings.upload_bytes, options)
        new = _with_reviews(_with_variables_of(old, new), suggested).with_changes(
            options=chosen,
            origins=old.origins if link else _add_origin(old.origins, path),
            link=link,
            former_names=[it for it in dict.fromkeys([*old.former_names, name]) if it != new_name],
        )
        return self._take_in(new, old, scratch, "was replaced by a newer version")

    def reread(self, name: str, table: str, options: ReadOptions) -> Upload:
        """The person has seen what a model suggested, and their choices take its place."""
        with self._changing() as scratch:
            old = self._existing(name)
            # The latest choice comes last, since it settles whether sheets are stacked.
            chosen = {key: it for key, it in old.options.items() if key != table} | {table: options}
            suggested = {
                key: ReadOptions() if key == table else it for key, it in old.suggested.items()
            }
            return self._read_again(old, scratch, chosen, suggested)

    def suggest(self, table: Table, options: ReadOptions) -> None:
        """Keep a model's corrections to one table."""
        with self._changing() as scratch:
            old = self._existing(table.source)
            suggested = old.suggested | {table.name: options}
            if options == ReadOptions():
                self._put(_with_reviews(old, suggested))
                return
            self._read_again(old, scratch, old.options, suggested)
        self.relate()

    def uploads(self) -> list[Upload]:
        return self._store.uploads(self._id)

    def _read_again(
        self,
        old: Upload,
        scratch: Path,
        chosen: dict[str, ReadOptions],
        suggested: dict[str, ReadOptions],
    ) -> Upload:
        if old.connection:
            raise CitecrewError(f"{old.name} is a database, and is read as it declares itself.")
        both = _merge_options(chosen, suggested)
        new = self._read(old.original(self._folder), old.name, scratch, both)
        new = _with_variables_of(old, new) if old.former_names else new
        kept = old.model_dump(include={"origins", "former_names", "link", "created_at"})
        new = new.with_changes(options=chosen, earlier=old.earlier, **kept)
        return self._take_in(_with_reviews(new, suggested), old, scratch, "was read in another way")

    def keep_both(self, name: str) -> Upload:
        """Bring back the file that this one replaced, under a name of its own."""
        with self._changing() as scratch:
            current = self._existing(name)
            if current.earlier is None:
                raise NotFound(f"{name} has replaced no other file; there is none to bring back.")
            self._check_room()
            stems = {Path(upload.name).stem.lower() for upload in self.uploads()}
            free = find_unused_name(f"{Path(name).stem} earlier", stems, " ") + Path(name).suffix
            back = self._read(current.earlier.original(self._folder), free, scratch, {})
            back = back.with_changes(created_at=current.earlier.created_at)
            back = self._take_in(back, None, scratch, "")
            self._put(current.with_changes(earlier=None))
            return back

    def remove(self, name: str) -> None:
        with self._lock:
            gone = self._existing(name)
            if any(run.report is None for run in self._store.runs(self._id)):
                raise CitecrewError("An answer is still being made; wait for it, or stop it.")
            self._store.delete_upload(self._id, name)
            self._drop_stacks(gone)
            copies = gone.table_hashes() - self._current_tables()
            if gone.connection:
                from tools.databases.results import forget_results

                fetched = forget_results(gone.connection, self._folder / TABLES_FOLDER)
                copies |= fetched - self._current_tables()
            mark_answers(self._store, self._id, gone, copies, "was removed")
            for sha256 in copies:
                (self._folder / TABLES_FOLDER / f"{sha256}.parquet").unlink(missing_ok=True)
            self._delete_unused()

    def relate(self) -> None:
        """Stack the tables of one shape, and find those that have a newer version."""
        if self._is_related():
            return
        with self._changing() as scratch:
            uploads = self._list_files()
            own = [table for upload in uploads for table in upload.own_tables]
            asked = [restore_zone(run.created_at) for run in self._store.runs(self._id)]
            rounds = {t.variable: bisect(asked, it.created_at) for it in uploads for t in it.tables}
            found = relate_tables(own, rounds, self._folder, scratch)
            check_disk(self._store, self._owner, self._settings)
            _move_files(scratch, self._folder / TABLES_FOLDER, "*.parquet")
            tables, stacks = {it.variable: it for it in found[: len(own)]}, found[len(own) :]
            for upload in uploads:
                self._put(_with_relations(upload, tables, stacks).with_changes(related=_key(own)))
                for table in (it for it in upload.own_tables if not it.newer):
                    if newer := tables[table.variable].newer:
                        change = f"was followed by a newer version, {tables[newer].label},"
                        mark_answers(self._store, self._id, upload, {table.sha256}, change)
            self._delete_unused()

    def tidy(self) -> None:
        """Delete what a crash left behind, unless a file is being read just now."""
        if self._folder.is_dir():
            with suppress(Timeout), self._lock.acquire(timeout=0):
                self._delete_unused()
                for scratch in self._folder.glob(f"{INCOMING}*"):
                    shutil.rmtree(scratch, ignore_errors=True)

    @contextmanager
    def _changing(self) -> Iterator[Path]:
        """Gives a scratch folder, so that a file that is refused leaves nothing."""
        with (
            reading_turn(self._owner, self._settings),
            self._lock,
            tempfile.TemporaryDirectory(dir=self._folder, prefix=INCOMING) as scratch,
        ):
            yield Path(scratch)

    def _read(
        self, path: Path, name: str, scratch: Path, options: Mapping[str, ReadOptions]
    ) -> Upload:
        others = [upload for upload in self.uploads() if upload.name != name]
        return read_upload(path, name, scratch, others, self._settings.upload_bytes, options)

    def _take_in(self, new: Upload, old: Upload | None, scratch: Path, change: str) -> Upload:
        check_disk(self._store, self._owner, self._settings)
        for part in "uploads", TABLES_FOLDER:
            _move_files(scratch / part, self._folder / part, "*")
        if old is None:
            return self._put(new)
        new = self._put(new.with_changes(copies=sorted(old.table_hashes())))
        if new.name != old.name:
            self._store.delete_upload(self._id, old.name)
        self._drop_stacks(old)
        outdated = old.table_hashes() - self._current_tables()
        mark_answers(self._store, self._id, old, outdated, change)
        self._delete_unused()
        return new

    def _drop_stacks(self, changed: Upload) -> None:
        """Those that hold its rows. `relate` makes them anew."""
        stale = changed.table_hashes()
        for upload in self.uploads():
            kept = [it for it in upload.tables if it in upload.own_tables or it.sha256 not in stale]
            self._put(upload.with_changes(tables=kept, related=""))

    def _delete_unused(self) -> None:
        """An earlier table stays for as long as an answer rests on it, so that it can be saved."""
        uploads = self.uploads()
        originals = {it.sha256 for upload in uploads for it in (upload, upload.earlier) if it}
        for file in (self._folder / "uploads").glob("*"):
            if file.name.partition(".")[0] not in originals or file.suffix == ".partial":
                file.unlink()
        unused_copies = {it for upload in uploads for it in upload.copies} - self._current_tables()
        if unused_copies and (needed := tables_in_use(self._store, self._id)) is not None:
            for sha256 in unused_copies - needed:
                (self._folder / TABLES_FOLDER / f"{sha256}.parquet").unlink(missing_ok=True)

    def _list_files(self) -> list[Upload]:
        return [upload for upload in self.uploads() if not upload.connection]

    def _is_related(self) -> bool:
        uploads = self._list_files()
        own = [table for upload in uploads for table in upload.own_tables]
        if len(own) < 2 and not any(table.newer for table in own):
            return True
        return all(upload.related == _key(own) for upload in uploads)

    def _check_room(self) -> None:
        if len(self.uploads()) >= MOST_UPLOADS:
            raise CitecrewError(f"A conversation holds {MOST_UPLOADS} files; start a new one.")

    def _current_tables(self) -> set[str]:
        return {table.sha256 for upload in self.uploads() for table in upload.tables}

    def _find_upload(self, name: str) -> Upload | None:
        return next((upload for upload in self.uploads() if upload.name == name), None)

    def _existing(self, name: str) -> Upload:
        if upload := self._find_upload(name):
            return upload
        raise NotFound(f"No file named {name} is attached; check the name.")

    def _put(self, upload: Upload) -> Upload:
        self._store.put_upload(self._id, upload)
        return upload


def _add_origin(origins: list[str], path: Path) -> list[str]:
    """The latest comes last."""
    latest = str(path.resolve())
    return [*(it for it in origins if it != latest), latest]


def _merge_options(
    chosen: dict[str, ReadOptions], suggested: dict[str, ReadOptions]
) -> dict[str, ReadOptions]:
    both = {key: it for key, it in suggested.items() if key not in chosen}
    return both | {key: it.over(suggested.get(key, ReadOptions())) for key, it in chosen.items()}


def _with_variables_of(old: Upload, new: Upload) -> Upload:
    """A table is the earlier one of its name or, failing that, the only one with its columns."""

    def find_earlier(table: Table) -> Table | None:
        names = [column.name for column in table.columns]
        free = [it for it in old.own_tables if all(it.name != own.name for own in new.tables)]
        alike = [it for it in old.own_tables if it.name == table.name] or [
            it for it in free if len(free) == 1 or [each.name for each in it.columns] == names
        ]
        return alike[0] if len(alike) == 1 else None

    earlier = {it.variable: match.variable for it in new.tables if (match := find_earlier(it))}
    variables = {it.variable: earlier.get(it.variable, it.variable) for it in new.tables}
    if len(set(variables.values())) < len(variables):
        return new
    tables = [
        it.model_copy(
            update={
                "variable": variables[it.variable],
                "derived_from": variables.get(it.derived_from or ""),
            }
        )
        for it in new.tables
    ]
    return new.with_changes(tables=tables)


def _with_reviews(upload: Upload, suggested: dict[str, ReadOptions]) -> Upload:
    tables = [it.model_copy(update={"is_reviewed": it.name in suggested}) for it in upload.tables]
    return upload.with_changes(tables=tables, suggested=suggested)


def _with_relations(upload: Upload, tables: dict[str, Table], stacks: list[Table]) -> Upload:
    """A stack is kept with the file of its last part."""
    own = [table.variable for table in upload.own_tables]
    parts = {stack.variable: stack.parts for stack in stacks}
    holding = [(it, parts[it.derived_from or it.variable]) for it in stacks]
    copies = {stack.sha256 for stack, held in holding if not set(held).isdisjoint(own)}
    return upload.with_changes(
        tables=[*map(tables.get, own), *(stack for stack, held in holding if held[-1] in own)],
        copies=sorted(copies.union(upload.copies)),
    )


def _key(tables: list[Table]) -> str:
    return fingerprint([(table.variable, table.sha256) for table in tables])


def _move_files(source: Path, target: Path, pattern: str) -> None:
    for file in source.glob(pattern):
        target.mkdir(exist_ok=True)
        file.replace(target / file.name)
