"""What a server session holds for a model, and how it gets there."""

from dataclasses import dataclass

from coptcluster._link.server_link import ServerLink
from coptcluster._link.stop import StopSignal
from coptcluster._wire import uploads
from coptcluster._wire.bundle import Bundle

# A bundle of up to this size is sent sooner than it is compared with an earlier one.
SMALL_BYTES = 4096


@dataclass(frozen=True)
class Held:
    """A model's blobs in one server session. An id is 0 where there is none."""

    session_id: str = ""
    model_id: int = 0
    model: Bundle | None = None
    solution_id: int = 0


@dataclass
class Footprint:
    """What one run of a model leaves for the next to build on."""

    held: Held = Held()
    last_solution: Bundle | None = None


def send_blob(
    link: ServerLink, blob_id: int, blob: uploads.Payload, base: Held, stop: StopSignal
) -> bool:
    """False if it was stopped before the end."""
    if isinstance(blob, Bundle) and blob.size <= SMALL_BYTES:
        blob, base = blob.to_bytes(), Held()
    for number, frame in enumerate(uploads.frames(blob_id, blob, base.model_id, base.model)):
        while number and not stop.raised and not link.has_room():
            pass
        if number and stop.raised:
            return False
        link.enqueue(frame)
    return True
