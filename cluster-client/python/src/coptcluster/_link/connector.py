"""Opens a socket and takes it through TLS and the handshake."""

import socket
import ssl
from contextlib import suppress

from coptcluster._errors import Code, refusal
from coptcluster._link.login import ClientLogin
from coptcluster._link.socket_link import CLOSED_BY_PEER, SocketLink
from coptcluster._settings.address import Address
from coptcluster._settings.credentials import Credentials
from coptcluster._settings.notices import Notices
from coptcluster._wire import framing
from coptcluster._wire.messages import Frame, Welcome

_CONNECT_SECONDS = 5
_HANDSHAKE_SECONDS = 10

_WRONG_NAME = "is not made out to that server\nconnect by a name that it lists"
_UNTRUSTED = "is not trusted; set CaFile to the authority that signed it"
# By OpenSSL's verification codes.
_CERTIFICATE_FAULTS = {
    9: "is not valid yet; check this machine's clock",
    10: "has expired; its administrator must renew it",
    62: _WRONG_NAME,
    64: _WRONG_NAME,
}


def connect(address: Address, credentials: Credentials, notices: Notices | None) -> SocketLink:
    login = ClientLogin(credentials)
    try:
        connection = socket.create_connection(address, _CONNECT_SECONDS)
    except (socket.gaierror, UnicodeError):
        raise OSError("unknown host name") from None
    link = None
    try:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.settimeout(_HANDSHAKE_SECONDS)
        if credentials.tls is not None:
            connection = credentials.tls.wrap_socket(connection, server_hostname=address.host)
        welcome = _greet(connection, login)
        login.check(welcome, address, notices)
        link = SocketLink(connection, welcome)
        link.start()
        return link
    except BaseException as error:
        # After a Ctrl-C in `start`, the link's thread may be using the socket already.
        (link or connection).close()
        if isinstance(error, ssl.SSLError) and (fault := _fault_in_settings(error, address)):
            raise refusal(Code.TLS, fault) from None
        raise


def _greet(connection: socket.socket, login: ClientLogin) -> Welcome:
    answer = _ask(connection, Frame(hello=login.hello))
    if answer.HasField("challenge"):
        answer = _ask(connection, Frame(login=login.answer(answer.challenge)))
    if answer.failure.code == Code.CONNECTION_LOST:
        raise OSError(answer.failure.message)
    if answer.HasField("failure"):
        raise refusal(answer.failure.code, answer.failure.message)
    if not answer.HasField("welcome"):
        raise OSError(framing.FOREIGN)
    return answer.welcome


def _ask(connection: socket.socket, request: Frame) -> Frame:
    # A server that has hung up already may have left its reason to be read.
    with suppress(ConnectionError, ssl.SSLEOFError):
        connection.sendall(framing.encode(request))
    received = bytearray()
    while missing := framing.missing_bytes(received):
        data = connection.recv(missing)
        if not data:
            raise OSError(CLOSED_BY_PEER)
        received += data
        if framing.is_deflated(received):  # Nothing is inflated before the login.
            raise OSError(framing.FOREIGN)
    return framing.take(received)


def _fault_in_settings(error: ssl.SSLError, address: Address) -> str | None:
    """None for a failure that lies in the network."""
    reason = getattr(error, "reason", None) or ""
    if isinstance(error, ssl.SSLCertVerificationError):
        fault = _CERTIFICATE_FAULTS.get(error.verify_code, _UNTRUSTED)
        return f"the certificate of {address} {fault}"
    if reason in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE"):
        return (
            f"{address} does not use TLS, and this side never falls back to plain text\n"
            "set [SSL] on the server, or clear CaFile and CertFile here"
        )
    if "ALERT" in reason and ("CERTIFICATE" in reason or "UNKNOWN_CA" in reason):
        return (
            f"{address} refused the certificate in CertFile ({reason})\nit must be valid now,"
            " allow client use, and be signed by an authority in the server's CaFile"
        )
    return f"TLS with {address} failed: {reason}" if "ALERT" in reason else None
