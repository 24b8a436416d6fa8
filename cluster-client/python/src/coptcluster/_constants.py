"""COPT's names and numbers."""

from typing import Final


class _Names:
    """Gives each name as a string. Which names exist is for the session's engine to say."""

    def __getattr__(self, name: str) -> str:
        if name.startswith("_"):
            raise AttributeError(name)
        return name


class COPT:
    """Constants, with the values that they have in COPT."""

    INFINITY: Final = 1e30
    UNDEFINED: Final = 1e40

    MINIMIZE: Final = 1
    MAXIMIZE: Final = -1

    CONTINUOUS: Final = "C"
    BINARY: Final = "B"
    INTEGER: Final = "I"

    LESS_EQUAL: Final = "L"
    GREATER_EQUAL: Final = "G"
    EQUAL: Final = "E"
    FREE: Final = "N"

    SOS_TYPE1: Final = 1
    SOS_TYPE2: Final = 2
    INDICATOR_IF: Final = 1
    CONE_QUAD: Final = 1
    CONE_RQUAD: Final = 2
    EXPCONE_PRIMAL: Final = 3
    EXPCONE_DUAL: Final = 4

    BASIS_LOWER: Final = 0
    BASIS_BASIC: Final = 1
    BASIS_UPPER: Final = 2
    BASIS_SUPERBASIC: Final = 3
    BASIS_FIXED: Final = 4

    UNSTARTED: Final = 0
    OPTIMAL: Final = 1
    INFEASIBLE: Final = 2
    UNBOUNDED: Final = 3
    INF_OR_UNB: Final = 4
    NUMERICAL: Final = 5
    NODELIMIT: Final = 6
    IMPRECISE: Final = 7
    TIMEOUT: Final = 8
    UNFINISHED: Final = 9
    INTERRUPTED: Final = 10
    ITERLIMIT: Final = 11
    MEMLIMIT: Final = 12
    LOCAL_OPTIMAL: Final = 20
    LOCAL_INFEASIBLE: Final = 21

    CBCONTEXT_MIPRELAX: Final = 1
    CBCONTEXT_MIPSOL: Final = 2
    CBCONTEXT_MIPNODE: Final = 4
    CBCONTEXT_INCUMBENT: Final = 8

    CLIENT_CLUSTER: Final = "Cluster"
    CLIENT_PORT: Final = "Port"
    CLIENT_PASSWORD: Final = "PassWord"
    CLIENT_PRIORITY: Final = "Priority"
    CLIENT_WAITTIME: Final = "WaitTime"
    CLIENT_CAFILE: Final = "CaFile"
    CLIENT_CERTFILE: Final = "CertFile"
    CLIENT_CERTKEYFILE: Final = "CertKeyFile"

    Param: Final = _Names()
    Attr: Final = _Names()
    Info: Final = _Names()
    CbInfo: Final = _Names()
    param: Final = Param
    attr: Final = Attr
    info: Final = Info


_STATUS_NAMES = {
    getattr(COPT, name): name
    for name in (
        *("UNSTARTED", "OPTIMAL", "INFEASIBLE", "UNBOUNDED", "INF_OR_UNB", "NUMERICAL"),
        *("NODELIMIT", "IMPRECISE", "TIMEOUT", "UNFINISHED", "INTERRUPTED", "ITERLIMIT"),
        *("MEMLIMIT", "LOCAL_OPTIMAL", "LOCAL_INFEASIBLE"),
    )
}


def status_name(status: int) -> str:
    return _STATUS_NAMES.get(status, str(status))
