"""Moves a model, its results and its parameters to and from files.

The server reads and writes the formats, so that the product has one parser for each.
"""

import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from coptcluster._errors import Code, NoResultError, file_failure, no_result, refusal
from coptcluster._modelling.loading import load_bundle, vectors_of
from coptcluster._modelling.packing import pack, pack_visible
from coptcluster._modelling.terms import Terms
from coptcluster._run.jobs import JobMonitor, JobResult, Task
from coptcluster._run.remote_model import RemoteModel
from coptcluster._solving.file_format import FileFormat, format_of
from coptcluster._solving.parameters import parameter_set
from coptcluster._solving.state import EngineFile, ModelState
from coptcluster._wire import messages
from coptcluster._wire.bundle import DOUBLE, Array, Bundle, Tag, ended_texts, texts
from coptcluster._wire.file_blob import FileBlob
from coptcluster._wire.uploads import Payload

_MAX_FILE_BYTES = 2**31 - 9
# A larger file is read as it is sent.
_MAX_HELD_BYTES = 1 << 20


def content_of(file: Path) -> bytes:
    try:
        _size_of(file)
        return file.read_bytes()
    except OSError as error:
        raise file_failure("read", file, error) from None


def _size_of(file: Path) -> int:
    if (size := file.stat().st_size) > _MAX_FILE_BYTES:
        raise refusal(Code.LIMIT_EXCEEDED, f"{file} is over 2 GB; compress it with gzip")
    return size


@contextmanager
def _payload_of(file: Path) -> Iterator[Payload]:
    with ExitStack() as stack:
        try:
            # A pipe, which can be read only once, has no size and so counts as small.
            is_large = _size_of(file) > _MAX_HELD_BYTES
            blob = FileBlob(file, stack.enter_context(file.open("rb"))) if is_large else None
        except OSError as error:
            raise file_failure("read", file, error) from None
        yield content_of(file) if blob is None else blob


def read(state: ModelState, file: Path, named_kind: str = "") -> None:
    form = format_of(file, "read", named_kind)
    kind = form.kind
    if form.is_engine_model():
        content = content_of(file)
        state.load(lambda problem: None)
        state.engine_file = EngineFile(content, form.to_wire())
        state.file_name = shown_name(file)
        return
    with _payload_of(file) as payload:
        owner = _visible_problem(state) if kind in ("sol", "mst", "bas") else None
        result = _convert(state, Task(_order(messages.JOB_ACTION_READ, form, file), payload, owner))
    arrays = result.arrays
    if form.is_text_model():
        state.load(lambda problem: load_bundle(problem, arrays))
        state.reader_warnings, state.file_name = result.warnings, shown_name(file)
    elif kind == "sol":
        values = arrays[Tag.VALUES]
        _add_start(state, Terms(np.arange(values.size), values))
    elif kind == "mst":
        for start in vectors_of(arrays, Tag.MIP_STARTS):
            _add_start(state, start)
    elif kind == "bas":
        state.starts.set_basis(arrays[Tag.COLUMN_BASIS], arrays[Tag.ROW_BASIS])
    else:
        names, values = texts(arrays[Tag.PARAMETER_NAMES]), arrays[Tag.PARAMETER_VALUES].tolist()
        state.parameters.update(dict(map(state.parameters.clamped, names, values)))


def _add_start(state: ModelState, by_index: Terms) -> None:
    serials = state.problem.columns.serials(by_index.columns)
    state.starts.loaded.append(by_index._replace(columns=serials))


def write(state: ModelState, file: Path, named_kind: str = "") -> None:
    form = format_of(file, "write", named_kind)
    kind, life = form.kind, state.life
    current = life.results.has_solution() and not life.edited
    if kind == "par":
        write_parameters(state, file, state.parameters.values)
    elif kind == "mst" and not current and (starts := state.starts.given()):
        _write(state, file, form, Bundle(_visible_problem(state).arrays | starts))
    elif kind in ("sol", "mst"):
        try:
            solved = life.results.solved()
            state.problem.columns.result_indices()
        except NoResultError:
            if kind == "sol":
                _delete(file)  # Tools take any solution file that they find for the answer.
            raise
        write_solution(state, file, solved.objective, solved.arrays[Tag.VALUES])
    elif kind == "bas":
        _write(state, file, form, _visible_problem(state), Bundle(state.starts.basis()))
    elif kind in ("iis", "relax"):
        marks = life.results.iis() if kind == "iis" else life.results.relaxation().arrays
        if life.edited:
            raise no_result(f"cannot write {file}: the model has changed since that result")
        _write(state, file, form, Bundle(pack(state.readable())), marks)
    else:
        # Of the models, only COPT's own format holds parameters.
        values = parameter_set(state.parameters.values).values if kind == "bin" else ()
        parameters = _parameter_arrays({each.name: each.value for each in values})
        _write(state, file, form, Bundle(pack(state.readable()) | parameters))


def mps_text(state: ModelState) -> str:
    file = Path("model.mps")
    order = _order(messages.JOB_ACTION_WRITE, format_of(file, "write"), file)
    result = _convert(state, Task(order, Bundle(pack(state.readable()))))
    return result.arrays[Tag.FILE_BYTES].tobytes().decode()


def write_solution(state: ModelState, file: Path, objective: float, found: Array) -> None:
    columns = state.problem.columns
    values = found[columns.result_indices()]
    names = Bundle({Tag.COLUMN_NAMES: ended_texts(columns.names)})
    solution = Bundle({Tag.VALUES: values, Tag.OBJECTIVE_VALUE: np.array([objective], DOUBLE)})
    _write(state, file, format_of(file, "write", "sol"), names, solution)


def write_parameters(state: ModelState, file: Path, values: Mapping[str, float]) -> None:
    _write(state, file, format_of(file, "write", "par"), Bundle(_parameter_arrays(values)))


def _parameter_arrays(values: Mapping[str, float]) -> dict[int, Array]:
    return {
        Tag.PARAMETER_NAMES: ended_texts(list(values)),
        Tag.PARAMETER_VALUES: np.array(list(values.values()), DOUBLE),
    }


def _write(
    state: ModelState, file: Path, form: FileFormat, model: Bundle, extra: Bundle | None = None
) -> None:
    result = _convert(state, Task(_order(messages.JOB_ACTION_WRITE, form, file), model, extra))
    # A write that fails half-way must not cost the older file.
    target = file.resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    content = result.arrays[Tag.FILE_BYTES].data
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(content)  # A pipe or a device is written to, not replaced.
        else:
            # Before the content, so that a private model is at no time readable.
            draft.touch()
            if target.exists():
                shutil.copymode(target, draft)
            draft.write_bytes(content)
            draft.replace(target)
    except OSError as error:
        _delete(draft)
        raise file_failure("write", file, error) from None
    for warning in result.warnings:
        state.session.context.notices.warning(warning)


def _delete(file: Path) -> None:
    try:
        file.unlink(missing_ok=True)
    except NotADirectoryError:
        pass
    except OSError as error:
        raise file_failure("delete", file, error) from None


def _visible_problem(state: ModelState) -> Bundle:
    """For a file that goes with the model's own variables and constraints."""
    return Bundle(pack_visible(state.readable()))


def _order(action: messages.JobAction, form: FileFormat, file: Path) -> messages.JobOrder:
    return messages.JobOrder(action=action, file_format=form.to_wire(), file_name=shown_name(file))


def shown_name(file: Path) -> str:
    """The protocol's text is UTF-8, which a file's name need not be."""
    return file.name.encode(errors="replace").decode()


def _convert(state: ModelState, task: Task) -> JobResult:
    """Ctrl-C is left to raise KeyboardInterrupt, since half a file is worth nothing."""
    remote = RemoteModel(state.session)
    with state.running() as stop:
        try:
            result = remote.run(task, False, JobMonitor(), stop)
        finally:
            remote.release()
    if result.status != 0:
        stopper = result.stopped_by or "the server"
        raise refusal(Code.CANCELLED, f"{task.order.file_name}: stopped by {stopper}")
    return result
