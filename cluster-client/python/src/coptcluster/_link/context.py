"""All that a client takes from the world around it."""

from collections.abc import Callable
from dataclasses import dataclass

from coptcluster._link.clock import Clock
from coptcluster._link.server_link import ServerLink
from coptcluster._settings.address import Address
from coptcluster._settings.client import Settings
from coptcluster._settings.credentials import Credentials
from coptcluster._settings.notices import Notices

# Connects and logs in. Warnings about the login go to the notices, if there are any.
Dialler = Callable[[Address, Credentials, Notices | None], ServerLink]


@dataclass(frozen=True)
class ClientContext:
    settings: Settings
    notices: Notices
    dialler: Dialler
    clock: Clock
