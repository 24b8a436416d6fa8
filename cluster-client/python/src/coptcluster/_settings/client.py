"""How a client reaches the cluster, and what its session asks for."""

import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from coptcluster._settings.address import Address
from coptcluster._settings.credentials import Credentials
from coptcluster._settings.ini import MAX_NUMBER, Keys, read_entries
from coptcluster._settings.notices import Notices, printable
from coptcluster._wire.framing import DEFAULT_PORT
from coptcluster._wire.messages import OpenSession, ResourceCount

FILE_NAME = "client.ini"

_RESOURCE = re.compile(r"([A-Za-z_][A-Za-z0-9_]{0,38})(?:\s*[=:]\s*([0-9]{1,9}))?")
_MAX_RESOURCE_KINDS = 32
_MAX_RESOURCE_COUNT = 1_000_000


@dataclass(frozen=True)
class Settings:
    servers: tuple[Address, ...]
    # How long to retry an unreachable server and to queue, together.
    wait_seconds: float
    credentials: Credentials
    # The part of a request for a token that stays the same from one try to the next.
    requirements: OpenSession
    failovers: int
    reconnect_seconds: float


def usual_folders() -> list[Path]:
    """Where client.ini is looked for, in the manual's order."""
    named = [_variable("COPT_LICENSE_DIR"), str(Path(sys.executable).parent)]
    return [Path(), *(Path(folder) for folder in named if folder)]


def find_settings(folders: list[Path], overrides: Mapping[str, str], notices: Notices) -> Settings:
    """Reads the first client.ini in these folders, if there is one. `overrides` win."""
    # `copt_cmd alloc` leads its clients to the allocation's cluster, whatever their file says.
    if not any(key.strip().lower() == "cluster" for key in overrides):
        overrides = {**overrides, "Cluster": _variable("COPT_ALLOCATION_CLUSTER")}
    for folder in folders:
        file = folder / FILE_NAME
        if file.exists():
            shown = f"./{FILE_NAME}" if folder == Path() else file
            notices.info(f"initialize cluster client with {shown}")
            return _read(Keys(read_entries(file), overrides), folder, notices)
    if folders:
        notices.info("initialize cluster client with defaults: no client.ini found")
    return _read(Keys([], overrides), Path(), notices)


def _read(keys: Keys, folder: Path, notices: Notices) -> Settings:
    settings = Settings(
        servers=_servers(keys),
        wait_seconds=keys.seconds("WaitTime|QueueTime", 0),
        credentials=Credentials.read(keys, folder),
        requirements=OpenSession(
            priority=keys.integer("Priority", 0, 0, 99),
            engine=keys.word("Engine"),
            group=keys.word("Group"),
            threads=keys.integer("Threads", 0, 0, 1 << 16),
            memory_megabytes=keys.integer("MemoryMB", 0, 0, MAX_NUMBER),
            resources=_resources(keys),
            hold_millis=round(1000 * keys.seconds("HoldTime", 0)),
            allocation_secret=_variable("COPT_ALLOCATION"),
            lsf_job=_variable("LSB_JOBID"),
            keep_running=keys.flag("KeepRunning"),
        ),
        failovers=keys.integer("Failovers", 2, 0, 10),
        reconnect_seconds=keys.seconds("ReconnectTime", 300),
    )
    keys.flag("NoBanner")
    for warning in keys.unknown():
        notices.warning(warning)
    return settings


def _servers(keys: Keys) -> tuple[Address, ...]:
    port = keys.integer("Port", DEFAULT_PORT, 1, 65535)
    servers = []
    for name in keys.words("Cluster") or ["localhost"]:
        address = Address.parse(name, port)
        if address is None:
            rule = "is not host, host:port or [IPv6]:port; separate servers with ';'"
            raise keys.invalid("Cluster", f"'{printable(name)}' {rule}")
        servers.append(address)
    return tuple(servers)


def _resources(keys: Keys) -> list[ResourceCount]:
    counts: dict[str, int] = {}
    for item in keys.words("Use"):
        parts = _RESOURCE.fullmatch(item)
        if parts is None or not 1 <= int(parts[2] or 1) <= _MAX_RESOURCE_COUNT:
            rule = f"write name=N with N from 1 to {_MAX_RESOURCE_COUNT}, and ';' between several"
            raise keys.invalid("Use", rule)
        if parts[1].lower() in counts:
            raise keys.invalid("Use", f"{parts[1]} is named twice")
        counts[parts[1].lower()] = int(parts[2] or 1)
    if len(counts) > _MAX_RESOURCE_KINDS:
        raise keys.invalid("Use", f"it may name {_MAX_RESOURCE_KINDS} resources at most")
    return [ResourceCount(name=name, count=count) for name, count in counts.items()]


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()
