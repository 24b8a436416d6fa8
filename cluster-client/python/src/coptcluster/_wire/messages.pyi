from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Role(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ROLE_UNSPECIFIED: _ClassVar[Role]
    ROLE_CLIENT: _ClassVar[Role]
    ROLE_TOOL: _ClassVar[Role]
    ROLE_NODE: _ClassVar[Role]
    ROLE_HOME: _ClassVar[Role]

class Secret(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SECRET_UNSPECIFIED: _ClassVar[Secret]
    SECRET_PASSWORD: _ClassVar[Secret]
    SECRET_PERSONAL_KEY: _ClassVar[Secret]
    SECRET_NODE_PASSWORD: _ClassVar[Secret]
    SECRET_CLIENT: _ClassVar[Secret]
    SECRET_ADMIN_PASSWORD: _ClassVar[Secret]

class JobAction(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    JOB_ACTION_SOLVE: _ClassVar[JobAction]
    JOB_ACTION_SOLVE_LP: _ClassVar[JobAction]
    JOB_ACTION_COMPUTE_IIS: _ClassVar[JobAction]
    JOB_ACTION_FEAS_RELAX: _ClassVar[JobAction]
    JOB_ACTION_TUNE: _ClassVar[JobAction]
    JOB_ACTION_READ: _ClassVar[JobAction]
    JOB_ACTION_WRITE: _ClassVar[JobAction]
    JOB_ACTION_FIND_CONFLICT: _ClassVar[JobAction]
    JOB_ACTION_FIND_RELAXATION: _ClassVar[JobAction]

class StopKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    STOP_KIND_UNSPECIFIED: _ClassVar[StopKind]
    STOP_KIND_CLIENT: _ClassVar[StopKind]
    STOP_KIND_OWN_LIMIT: _ClassVar[StopKind]
    STOP_KIND_ABSENCE: _ClassVar[StopKind]
    STOP_KIND_SHUTDOWN: _ClassVar[StopKind]
    STOP_KIND_OTHER: _ClassVar[StopKind]
    STOP_KIND_DISPLACED: _ClassVar[StopKind]

class JobVerb(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    JOB_VERB_STATUS: _ClassVar[JobVerb]
    JOB_VERB_WAIT: _ClassVar[JobVerb]
    JOB_VERB_CANCEL: _ClassVar[JobVerb]
    JOB_VERB_RERUN: _ClassVar[JobVerb]
    JOB_VERB_DELETE: _ClassVar[JobVerb]
    JOB_VERB_FIND_CONFLICT: _ClassVar[JobVerb]
    JOB_VERB_FIND_RELAXATION: _ClassVar[JobVerb]

class BatchState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    BATCH_STATE_UNSPECIFIED: _ClassVar[BatchState]
    BATCH_STATE_QUEUED: _ClassVar[BatchState]
    BATCH_STATE_RUNNING: _ClassVar[BatchState]
    BATCH_STATE_ENDED: _ClassVar[BatchState]
    BATCH_STATE_FAILED: _ClassVar[BatchState]

class TuningPhase(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TUNING_PHASE_BASELINE: _ClassVar[TuningPhase]
    TUNING_PHASE_SEARCH: _ClassVar[TuningPhase]
    TUNING_PHASE_CONFIRMATION: _ClassVar[TuningPhase]
    TUNING_PHASE_DONE: _ClassVar[TuningPhase]

class TuningMeasure(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TUNING_MEASURE_TIME: _ClassVar[TuningMeasure]
    TUNING_MEASURE_GAP: _ClassVar[TuningMeasure]
    TUNING_MEASURE_OBJECTIVE: _ClassVar[TuningMeasure]
    TUNING_MEASURE_BOUND: _ClassVar[TuningMeasure]

class TuningVerdict(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TUNING_VERDICT_DEFAULTS: _ClassVar[TuningVerdict]
    TUNING_VERDICT_UNCONFIRMED: _ClassVar[TuningVerdict]
    TUNING_VERDICT_IMPROVED: _ClassVar[TuningVerdict]
    TUNING_VERDICT_NOISE: _ClassVar[TuningVerdict]
ROLE_UNSPECIFIED: Role
ROLE_CLIENT: Role
ROLE_TOOL: Role
ROLE_NODE: Role
ROLE_HOME: Role
SECRET_UNSPECIFIED: Secret
SECRET_PASSWORD: Secret
SECRET_PERSONAL_KEY: Secret
SECRET_NODE_PASSWORD: Secret
SECRET_CLIENT: Secret
SECRET_ADMIN_PASSWORD: Secret
JOB_ACTION_SOLVE: JobAction
JOB_ACTION_SOLVE_LP: JobAction
JOB_ACTION_COMPUTE_IIS: JobAction
JOB_ACTION_FEAS_RELAX: JobAction
JOB_ACTION_TUNE: JobAction
JOB_ACTION_READ: JobAction
JOB_ACTION_WRITE: JobAction
JOB_ACTION_FIND_CONFLICT: JobAction
JOB_ACTION_FIND_RELAXATION: JobAction
STOP_KIND_UNSPECIFIED: StopKind
STOP_KIND_CLIENT: StopKind
STOP_KIND_OWN_LIMIT: StopKind
STOP_KIND_ABSENCE: StopKind
STOP_KIND_SHUTDOWN: StopKind
STOP_KIND_OTHER: StopKind
STOP_KIND_DISPLACED: StopKind
JOB_VERB_STATUS: JobVerb
JOB_VERB_WAIT: JobVerb
JOB_VERB_CANCEL: JobVerb
JOB_VERB_RERUN: JobVerb
JOB_VERB_DELETE: JobVerb
JOB_VERB_FIND_CONFLICT: JobVerb
JOB_VERB_FIND_RELAXATION: JobVerb
BATCH_STATE_UNSPECIFIED: BatchState
BATCH_STATE_QUEUED: BatchState
BATCH_STATE_RUNNING: BatchState
BATCH_STATE_ENDED: BatchState
BATCH_STATE_FAILED: BatchState
TUNING_PHASE_BASELINE: TuningPhase
TUNING_PHASE_SEARCH: TuningPhase
TUNING_PHASE_CONFIRMATION: TuningPhase
TUNING_PHASE_DONE: TuningPhase
TUNING_MEASURE_TIME: TuningMeasure
TUNING_MEASURE_GAP: TuningMeasure
TUNING_MEASURE_OBJECTIVE: TuningMeasure
TUNING_MEASURE_BOUND: TuningMeasure
TUNING_VERDICT_DEFAULTS: TuningVerdict
TUNING_VERDICT_UNCONFIRMED: TuningVerdict
TUNING_VERDICT_IMPROVED: TuningVerdict
TUNING_VERDICT_NOISE: TuningVerdict

class Frame(_message.Message):
    __slots__ = ("request_id", "hello", "challenge", "login", "welcome", "heartbeat", "failure", "done", "open_session", "queued", "session_opened", "close_session", "redirect", "resume_session", "session_revoked", "keep_token", "upload", "drop", "solve", "job_started", "job_event", "data", "interrupt", "describe_parameter", "parameter_description", "attach", "submit", "submitted", "ask_jobs", "batch_job", "list_jobs", "read_log", "fetch_solution", "callback_question", "callback_answer", "command", "command_output", "node")
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    HELLO_FIELD_NUMBER: _ClassVar[int]
    CHALLENGE_FIELD_NUMBER: _ClassVar[int]
    LOGIN_FIELD_NUMBER: _ClassVar[int]
    WELCOME_FIELD_NUMBER: _ClassVar[int]
    HEARTBEAT_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    OPEN_SESSION_FIELD_NUMBER: _ClassVar[int]
    QUEUED_FIELD_NUMBER: _ClassVar[int]
    SESSION_OPENED_FIELD_NUMBER: _ClassVar[int]
    CLOSE_SESSION_FIELD_NUMBER: _ClassVar[int]
    REDIRECT_FIELD_NUMBER: _ClassVar[int]
    RESUME_SESSION_FIELD_NUMBER: _ClassVar[int]
    SESSION_REVOKED_FIELD_NUMBER: _ClassVar[int]
    KEEP_TOKEN_FIELD_NUMBER: _ClassVar[int]
    UPLOAD_FIELD_NUMBER: _ClassVar[int]
    DROP_FIELD_NUMBER: _ClassVar[int]
    SOLVE_FIELD_NUMBER: _ClassVar[int]
    JOB_STARTED_FIELD_NUMBER: _ClassVar[int]
    JOB_EVENT_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    INTERRUPT_FIELD_NUMBER: _ClassVar[int]
    DESCRIBE_PARAMETER_FIELD_NUMBER: _ClassVar[int]
    PARAMETER_DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    ATTACH_FIELD_NUMBER: _ClassVar[int]
    SUBMIT_FIELD_NUMBER: _ClassVar[int]
    SUBMITTED_FIELD_NUMBER: _ClassVar[int]
    ASK_JOBS_FIELD_NUMBER: _ClassVar[int]
    BATCH_JOB_FIELD_NUMBER: _ClassVar[int]
    LIST_JOBS_FIELD_NUMBER: _ClassVar[int]
    READ_LOG_FIELD_NUMBER: _ClassVar[int]
    FETCH_SOLUTION_FIELD_NUMBER: _ClassVar[int]
    CALLBACK_QUESTION_FIELD_NUMBER: _ClassVar[int]
    CALLBACK_ANSWER_FIELD_NUMBER: _ClassVar[int]
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    COMMAND_OUTPUT_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    request_id: int
    hello: Hello
    challenge: Challenge
    login: Login
    welcome: Welcome
    heartbeat: Heartbeat
    failure: Failure
    done: Done
    open_session: OpenSession
    queued: Queued
    session_opened: SessionOpened
    close_session: CloseSession
    redirect: Redirect
    resume_session: ResumeSession
    session_revoked: SessionRevoked
    keep_token: KeepToken
    upload: Upload
    drop: Drop
    solve: Solve
    job_started: JobStarted
    job_event: JobEvent
    data: Data
    interrupt: Interrupt
    describe_parameter: DescribeParameter
    parameter_description: ParameterDescription
    attach: Attach
    submit: Submit
    submitted: Submitted
    ask_jobs: AskJobs
    batch_job: BatchJob
    list_jobs: ListJobs
    read_log: ReadLog
    fetch_solution: FetchSolution
    callback_question: CallbackQuestion
    callback_answer: CallbackAnswer
    command: Command
    command_output: CommandOutput
    node: bytes
    def __init__(self, request_id: _Optional[int] = ..., hello: _Optional[_Union[Hello, _Mapping]] = ..., challenge: _Optional[_Union[Challenge, _Mapping]] = ..., login: _Optional[_Union[Login, _Mapping]] = ..., welcome: _Optional[_Union[Welcome, _Mapping]] = ..., heartbeat: _Optional[_Union[Heartbeat, _Mapping]] = ..., failure: _Optional[_Union[Failure, _Mapping]] = ..., done: _Optional[_Union[Done, _Mapping]] = ..., open_session: _Optional[_Union[OpenSession, _Mapping]] = ..., queued: _Optional[_Union[Queued, _Mapping]] = ..., session_opened: _Optional[_Union[SessionOpened, _Mapping]] = ..., close_session: _Optional[_Union[CloseSession, _Mapping]] = ..., redirect: _Optional[_Union[Redirect, _Mapping]] = ..., resume_session: _Optional[_Union[ResumeSession, _Mapping]] = ..., session_revoked: _Optional[_Union[SessionRevoked, _Mapping]] = ..., keep_token: _Optional[_Union[KeepToken, _Mapping]] = ..., upload: _Optional[_Union[Upload, _Mapping]] = ..., drop: _Optional[_Union[Drop, _Mapping]] = ..., solve: _Optional[_Union[Solve, _Mapping]] = ..., job_started: _Optional[_Union[JobStarted, _Mapping]] = ..., job_event: _Optional[_Union[JobEvent, _Mapping]] = ..., data: _Optional[_Union[Data, _Mapping]] = ..., interrupt: _Optional[_Union[Interrupt, _Mapping]] = ..., describe_parameter: _Optional[_Union[DescribeParameter, _Mapping]] = ..., parameter_description: _Optional[_Union[ParameterDescription, _Mapping]] = ..., attach: _Optional[_Union[Attach, _Mapping]] = ..., submit: _Optional[_Union[Submit, _Mapping]] = ..., submitted: _Optional[_Union[Submitted, _Mapping]] = ..., ask_jobs: _Optional[_Union[AskJobs, _Mapping]] = ..., batch_job: _Optional[_Union[BatchJob, _Mapping]] = ..., list_jobs: _Optional[_Union[ListJobs, _Mapping]] = ..., read_log: _Optional[_Union[ReadLog, _Mapping]] = ..., fetch_solution: _Optional[_Union[FetchSolution, _Mapping]] = ..., callback_question: _Optional[_Union[CallbackQuestion, _Mapping]] = ..., callback_answer: _Optional[_Union[CallbackAnswer, _Mapping]] = ..., command: _Optional[_Union[Command, _Mapping]] = ..., command_output: _Optional[_Union[CommandOutput, _Mapping]] = ..., node: _Optional[bytes] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ("oldest_version", "newest_version", "role", "capabilities", "user", "machine", "secrets", "nonce", "client_key")
    OLDEST_VERSION_FIELD_NUMBER: _ClassVar[int]
    NEWEST_VERSION_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    CAPABILITIES_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    MACHINE_FIELD_NUMBER: _ClassVar[int]
    SECRETS_FIELD_NUMBER: _ClassVar[int]
    NONCE_FIELD_NUMBER: _ClassVar[int]
    CLIENT_KEY_FIELD_NUMBER: _ClassVar[int]
    oldest_version: int
    newest_version: int
    role: Role
    capabilities: _containers.RepeatedScalarFieldContainer[str]
    user: str
    machine: str
    secrets: _containers.RepeatedScalarFieldContainer[Secret]
    nonce: bytes
    client_key: bytes
    def __init__(self, oldest_version: _Optional[int] = ..., newest_version: _Optional[int] = ..., role: _Optional[_Union[Role, str]] = ..., capabilities: _Optional[_Iterable[str]] = ..., user: _Optional[str] = ..., machine: _Optional[str] = ..., secrets: _Optional[_Iterable[_Union[Secret, str]]] = ..., nonce: _Optional[bytes] = ..., client_key: _Optional[bytes] = ...) -> None: ...

class Challenge(_message.Message):
    __slots__ = ("nonce", "demands")
    NONCE_FIELD_NUMBER: _ClassVar[int]
    DEMANDS_FIELD_NUMBER: _ClassVar[int]
    nonce: bytes
    demands: _containers.RepeatedCompositeFieldContainer[Demand]
    def __init__(self, nonce: _Optional[bytes] = ..., demands: _Optional[_Iterable[_Union[Demand, _Mapping]]] = ...) -> None: ...

class Demand(_message.Message):
    __slots__ = ("secret", "salt", "iterations")
    SECRET_FIELD_NUMBER: _ClassVar[int]
    SALT_FIELD_NUMBER: _ClassVar[int]
    ITERATIONS_FIELD_NUMBER: _ClassVar[int]
    secret: Secret
    salt: bytes
    iterations: int
    def __init__(self, secret: _Optional[_Union[Secret, str]] = ..., salt: _Optional[bytes] = ..., iterations: _Optional[int] = ...) -> None: ...

class Login(_message.Message):
    __slots__ = ("proofs",)
    PROOFS_FIELD_NUMBER: _ClassVar[int]
    proofs: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, proofs: _Optional[_Iterable[bytes]] = ...) -> None: ...

class Welcome(_message.Message):
    __slots__ = ("version", "capabilities", "server_version", "heartbeat_millis", "silence_millis", "signatures")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    CAPABILITIES_FIELD_NUMBER: _ClassVar[int]
    SERVER_VERSION_FIELD_NUMBER: _ClassVar[int]
    HEARTBEAT_MILLIS_FIELD_NUMBER: _ClassVar[int]
    SILENCE_MILLIS_FIELD_NUMBER: _ClassVar[int]
    SIGNATURES_FIELD_NUMBER: _ClassVar[int]
    version: int
    capabilities: _containers.RepeatedScalarFieldContainer[str]
    server_version: str
    heartbeat_millis: int
    silence_millis: int
    signatures: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, version: _Optional[int] = ..., capabilities: _Optional[_Iterable[str]] = ..., server_version: _Optional[str] = ..., heartbeat_millis: _Optional[int] = ..., silence_millis: _Optional[int] = ..., signatures: _Optional[_Iterable[bytes]] = ...) -> None: ...

class Heartbeat(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Failure(_message.Message):
    __slots__ = ("code", "message")
    CODE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    code: int
    message: str
    def __init__(self, code: _Optional[int] = ..., message: _Optional[str] = ...) -> None: ...

class Done(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class OpenSession(_message.Message):
    __slots__ = ("priority", "wait_millis", "engine", "threads", "memory_megabytes", "group", "keep_running", "waited_millis", "ticket", "avoid", "resources", "hold_millis", "allocation_secret", "allocate_tokens", "lsf_job", "lenders", "named_no_engine", "spare", "displaced")
    PRIORITY_FIELD_NUMBER: _ClassVar[int]
    WAIT_MILLIS_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    THREADS_FIELD_NUMBER: _ClassVar[int]
    MEMORY_MEGABYTES_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    KEEP_RUNNING_FIELD_NUMBER: _ClassVar[int]
    WAITED_MILLIS_FIELD_NUMBER: _ClassVar[int]
    TICKET_FIELD_NUMBER: _ClassVar[int]
    AVOID_FIELD_NUMBER: _ClassVar[int]
    RESOURCES_FIELD_NUMBER: _ClassVar[int]
    HOLD_MILLIS_FIELD_NUMBER: _ClassVar[int]
    ALLOCATION_SECRET_FIELD_NUMBER: _ClassVar[int]
    ALLOCATE_TOKENS_FIELD_NUMBER: _ClassVar[int]
    LSF_JOB_FIELD_NUMBER: _ClassVar[int]
    LENDERS_FIELD_NUMBER: _ClassVar[int]
    NAMED_NO_ENGINE_FIELD_NUMBER: _ClassVar[int]
    SPARE_FIELD_NUMBER: _ClassVar[int]
    DISPLACED_FIELD_NUMBER: _ClassVar[int]
    priority: int
    wait_millis: int
    engine: str
    threads: int
    memory_megabytes: int
    group: str
    keep_running: bool
    waited_millis: int
    ticket: str
    avoid: _containers.RepeatedScalarFieldContainer[str]
    resources: _containers.RepeatedCompositeFieldContainer[ResourceCount]
    hold_millis: int
    allocation_secret: str
    allocate_tokens: int
    lsf_job: str
    lenders: _containers.RepeatedCompositeFieldContainer[ResumeSession]
    named_no_engine: bool
    spare: bool
    displaced: bool
    def __init__(self, priority: _Optional[int] = ..., wait_millis: _Optional[int] = ..., engine: _Optional[str] = ..., threads: _Optional[int] = ..., memory_megabytes: _Optional[int] = ..., group: _Optional[str] = ..., keep_running: _Optional[bool] = ..., waited_millis: _Optional[int] = ..., ticket: _Optional[str] = ..., avoid: _Optional[_Iterable[str]] = ..., resources: _Optional[_Iterable[_Union[ResourceCount, _Mapping]]] = ..., hold_millis: _Optional[int] = ..., allocation_secret: _Optional[str] = ..., allocate_tokens: _Optional[int] = ..., lsf_job: _Optional[str] = ..., lenders: _Optional[_Iterable[_Union[ResumeSession, _Mapping]]] = ..., named_no_engine: _Optional[bool] = ..., spare: _Optional[bool] = ..., displaced: _Optional[bool] = ...) -> None: ...

class KeepToken(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ResourceCount(_message.Message):
    __slots__ = ("name", "count")
    NAME_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    name: str
    count: int
    def __init__(self, name: _Optional[str] = ..., count: _Optional[int] = ...) -> None: ...

class AllocationPart(_message.Message):
    __slots__ = ("address", "ticket", "tokens")
    ADDRESS_FIELD_NUMBER: _ClassVar[int]
    TICKET_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    address: str
    ticket: str
    tokens: int
    def __init__(self, address: _Optional[str] = ..., ticket: _Optional[str] = ..., tokens: _Optional[int] = ...) -> None: ...

class Redirect(_message.Message):
    __slots__ = ("address", "ticket", "parts")
    ADDRESS_FIELD_NUMBER: _ClassVar[int]
    TICKET_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    address: str
    ticket: str
    parts: _containers.RepeatedCompositeFieldContainer[AllocationPart]
    def __init__(self, address: _Optional[str] = ..., ticket: _Optional[str] = ..., parts: _Optional[_Iterable[_Union[AllocationPart, _Mapping]]] = ...) -> None: ...

class ResumeSession(_message.Message):
    __slots__ = ("session_id", "resume_secret")
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    RESUME_SECRET_FIELD_NUMBER: _ClassVar[int]
    session_id: str
    resume_secret: bytes
    def __init__(self, session_id: _Optional[str] = ..., resume_secret: _Optional[bytes] = ...) -> None: ...

class Queued(_message.Message):
    __slots__ = ("place", "queue_size", "reason")
    PLACE_FIELD_NUMBER: _ClassVar[int]
    QUEUE_SIZE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    place: int
    queue_size: int
    reason: str
    def __init__(self, place: _Optional[int] = ..., queue_size: _Optional[int] = ..., reason: _Optional[str] = ...) -> None: ...

class SessionOpened(_message.Message):
    __slots__ = ("session_id", "resume_secret", "node", "engine", "engine_version", "hardware")
    SESSION_ID_FIELD_NUMBER: _ClassVar[int]
    RESUME_SECRET_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    ENGINE_VERSION_FIELD_NUMBER: _ClassVar[int]
    HARDWARE_FIELD_NUMBER: _ClassVar[int]
    session_id: str
    resume_secret: bytes
    node: str
    engine: str
    engine_version: str
    hardware: str
    def __init__(self, session_id: _Optional[str] = ..., resume_secret: _Optional[bytes] = ..., node: _Optional[str] = ..., engine: _Optional[str] = ..., engine_version: _Optional[str] = ..., hardware: _Optional[str] = ...) -> None: ...

class CloseSession(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class SessionRevoked(_message.Message):
    __slots__ = ("message",)
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    message: str
    def __init__(self, message: _Optional[str] = ...) -> None: ...

class Upload(_message.Message):
    __slots__ = ("blob_id", "size", "base_id", "pieces")
    BLOB_ID_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    BASE_ID_FIELD_NUMBER: _ClassVar[int]
    PIECES_FIELD_NUMBER: _ClassVar[int]
    blob_id: int
    size: int
    base_id: int
    pieces: _containers.RepeatedCompositeFieldContainer[Piece]
    def __init__(self, blob_id: _Optional[int] = ..., size: _Optional[int] = ..., base_id: _Optional[int] = ..., pieces: _Optional[_Iterable[_Union[Piece, _Mapping]]] = ...) -> None: ...

class Piece(_message.Message):
    __slots__ = ("copy_offset", "copy_length", "data")
    COPY_OFFSET_FIELD_NUMBER: _ClassVar[int]
    COPY_LENGTH_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    copy_offset: int
    copy_length: int
    data: bytes
    def __init__(self, copy_offset: _Optional[int] = ..., copy_length: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class Drop(_message.Message):
    __slots__ = ("blob_ids", "finished_key", "abandoned")
    BLOB_IDS_FIELD_NUMBER: _ClassVar[int]
    FINISHED_KEY_FIELD_NUMBER: _ClassVar[int]
    ABANDONED_FIELD_NUMBER: _ClassVar[int]
    blob_ids: _containers.RepeatedScalarFieldContainer[int]
    finished_key: int
    abandoned: _containers.RepeatedCompositeFieldContainer[ResumeSession]
    def __init__(self, blob_ids: _Optional[_Iterable[int]] = ..., finished_key: _Optional[int] = ..., abandoned: _Optional[_Iterable[_Union[ResumeSession, _Mapping]]] = ...) -> None: ...

class NamedValue(_message.Message):
    __slots__ = ("name", "value")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    name: str
    value: float
    def __init__(self, name: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...

class ParameterSet(_message.Message):
    __slots__ = ("values",)
    VALUES_FIELD_NUMBER: _ClassVar[int]
    values: _containers.RepeatedCompositeFieldContainer[NamedValue]
    def __init__(self, values: _Optional[_Iterable[_Union[NamedValue, _Mapping]]] = ...) -> None: ...

class JobOrder(_message.Message):
    __slots__ = ("action", "file_format", "parameters", "attributes", "file_name", "check_solution", "failed_over", "callback_contexts", "files")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    FILE_FORMAT_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    FILE_NAME_FIELD_NUMBER: _ClassVar[int]
    CHECK_SOLUTION_FIELD_NUMBER: _ClassVar[int]
    FAILED_OVER_FIELD_NUMBER: _ClassVar[int]
    CALLBACK_CONTEXTS_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    action: JobAction
    file_format: str
    parameters: ParameterSet
    attributes: _containers.RepeatedScalarFieldContainer[str]
    file_name: str
    check_solution: bool
    failed_over: bool
    callback_contexts: int
    files: _containers.RepeatedCompositeFieldContainer[ModelFile]
    def __init__(self, action: _Optional[_Union[JobAction, str]] = ..., file_format: _Optional[str] = ..., parameters: _Optional[_Union[ParameterSet, _Mapping]] = ..., attributes: _Optional[_Iterable[str]] = ..., file_name: _Optional[str] = ..., check_solution: _Optional[bool] = ..., failed_over: _Optional[bool] = ..., callback_contexts: _Optional[int] = ..., files: _Optional[_Iterable[_Union[ModelFile, _Mapping]]] = ...) -> None: ...

class ModelFile(_message.Message):
    __slots__ = ("name", "format", "size")
    NAME_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    name: str
    format: str
    size: int
    def __init__(self, name: _Optional[str] = ..., format: _Optional[str] = ..., size: _Optional[int] = ...) -> None: ...

class Solve(_message.Message):
    __slots__ = ("retry_key", "order", "model_id", "start_id", "keep_id", "send_incumbents", "after_sequence", "partial_sequence", "partial_bytes", "within_key")
    RETRY_KEY_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    MODEL_ID_FIELD_NUMBER: _ClassVar[int]
    START_ID_FIELD_NUMBER: _ClassVar[int]
    KEEP_ID_FIELD_NUMBER: _ClassVar[int]
    SEND_INCUMBENTS_FIELD_NUMBER: _ClassVar[int]
    AFTER_SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    PARTIAL_SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    PARTIAL_BYTES_FIELD_NUMBER: _ClassVar[int]
    WITHIN_KEY_FIELD_NUMBER: _ClassVar[int]
    retry_key: int
    order: JobOrder
    model_id: int
    start_id: int
    keep_id: int
    send_incumbents: bool
    after_sequence: int
    partial_sequence: int
    partial_bytes: int
    within_key: int
    def __init__(self, retry_key: _Optional[int] = ..., order: _Optional[_Union[JobOrder, _Mapping]] = ..., model_id: _Optional[int] = ..., start_id: _Optional[int] = ..., keep_id: _Optional[int] = ..., send_incumbents: _Optional[bool] = ..., after_sequence: _Optional[int] = ..., partial_sequence: _Optional[int] = ..., partial_bytes: _Optional[int] = ..., within_key: _Optional[int] = ...) -> None: ...

class Attach(_message.Message):
    __slots__ = ("job_id", "after_sequence", "partial_sequence", "partial_bytes")
    JOB_ID_FIELD_NUMBER: _ClassVar[int]
    AFTER_SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    PARTIAL_SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    PARTIAL_BYTES_FIELD_NUMBER: _ClassVar[int]
    job_id: str
    after_sequence: int
    partial_sequence: int
    partial_bytes: int
    def __init__(self, job_id: _Optional[str] = ..., after_sequence: _Optional[int] = ..., partial_sequence: _Optional[int] = ..., partial_bytes: _Optional[int] = ...) -> None: ...

class JobStarted(_message.Message):
    __slots__ = ("job_id", "session")
    JOB_ID_FIELD_NUMBER: _ClassVar[int]
    SESSION_FIELD_NUMBER: _ClassVar[int]
    job_id: str
    session: SessionOpened
    def __init__(self, job_id: _Optional[str] = ..., session: _Optional[_Union[SessionOpened, _Mapping]] = ...) -> None: ...

class Figures(_message.Message):
    __slots__ = ("seconds", "objective", "bound", "direction")
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    OBJECTIVE_FIELD_NUMBER: _ClassVar[int]
    BOUND_FIELD_NUMBER: _ClassVar[int]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    seconds: float
    objective: float
    bound: float
    direction: int
    def __init__(self, seconds: _Optional[float] = ..., objective: _Optional[float] = ..., bound: _Optional[float] = ..., direction: _Optional[int] = ...) -> None: ...

class LogLines(_message.Message):
    __slots__ = ("lines",)
    LINES_FIELD_NUMBER: _ClassVar[int]
    lines: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, lines: _Optional[_Iterable[str]] = ...) -> None: ...

class JobSummary(_message.Message):
    __slots__ = ("status", "figures", "attributes", "tuned", "warnings", "stopped_by", "node_leaving", "checked", "engine", "stop_kind")
    STATUS_FIELD_NUMBER: _ClassVar[int]
    FIGURES_FIELD_NUMBER: _ClassVar[int]
    ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    TUNED_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    STOPPED_BY_FIELD_NUMBER: _ClassVar[int]
    NODE_LEAVING_FIELD_NUMBER: _ClassVar[int]
    CHECKED_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    STOP_KIND_FIELD_NUMBER: _ClassVar[int]
    status: int
    figures: Figures
    attributes: _containers.RepeatedCompositeFieldContainer[NamedValue]
    tuned: _containers.RepeatedCompositeFieldContainer[ParameterSet]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    stopped_by: str
    node_leaving: bool
    checked: str
    engine: str
    stop_kind: StopKind
    def __init__(self, status: _Optional[int] = ..., figures: _Optional[_Union[Figures, _Mapping]] = ..., attributes: _Optional[_Iterable[_Union[NamedValue, _Mapping]]] = ..., tuned: _Optional[_Iterable[_Union[ParameterSet, _Mapping]]] = ..., warnings: _Optional[_Iterable[str]] = ..., stopped_by: _Optional[str] = ..., node_leaving: _Optional[bool] = ..., checked: _Optional[str] = ..., engine: _Optional[str] = ..., stop_kind: _Optional[_Union[StopKind, str]] = ...) -> None: ...

class JobEvent(_message.Message):
    __slots__ = ("sequence", "log", "progress", "incumbent", "result", "failure", "data_size", "data", "engine", "data_offset")
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    LOG_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    INCUMBENT_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    DATA_SIZE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    DATA_OFFSET_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    log: LogLines
    progress: Figures
    incumbent: Figures
    result: JobSummary
    failure: Failure
    data_size: int
    data: bytes
    engine: str
    data_offset: int
    def __init__(self, sequence: _Optional[int] = ..., log: _Optional[_Union[LogLines, _Mapping]] = ..., progress: _Optional[_Union[Figures, _Mapping]] = ..., incumbent: _Optional[_Union[Figures, _Mapping]] = ..., result: _Optional[_Union[JobSummary, _Mapping]] = ..., failure: _Optional[_Union[Failure, _Mapping]] = ..., data_size: _Optional[int] = ..., data: _Optional[bytes] = ..., engine: _Optional[str] = ..., data_offset: _Optional[int] = ...) -> None: ...

class Data(_message.Message):
    __slots__ = ("data",)
    DATA_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    def __init__(self, data: _Optional[bytes] = ...) -> None: ...

class Interrupt(_message.Message):
    __slots__ = ("retry_key",)
    RETRY_KEY_FIELD_NUMBER: _ClassVar[int]
    retry_key: int
    def __init__(self, retry_key: _Optional[int] = ...) -> None: ...

class CallbackQuestion(_message.Message):
    __slots__ = ("number", "context", "figures", "objective", "node_status", "data_size", "data")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    FIGURES_FIELD_NUMBER: _ClassVar[int]
    OBJECTIVE_FIELD_NUMBER: _ClassVar[int]
    NODE_STATUS_FIELD_NUMBER: _ClassVar[int]
    DATA_SIZE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    number: int
    context: int
    figures: Figures
    objective: float
    node_status: int
    data_size: int
    data: bytes
    def __init__(self, number: _Optional[int] = ..., context: _Optional[int] = ..., figures: _Optional[_Union[Figures, _Mapping]] = ..., objective: _Optional[float] = ..., node_status: _Optional[int] = ..., data_size: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class CallbackAnswer(_message.Message):
    __slots__ = ("retry_key", "number", "blob_id", "interrupt")
    RETRY_KEY_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    BLOB_ID_FIELD_NUMBER: _ClassVar[int]
    INTERRUPT_FIELD_NUMBER: _ClassVar[int]
    retry_key: int
    number: int
    blob_id: int
    interrupt: bool
    def __init__(self, retry_key: _Optional[int] = ..., number: _Optional[int] = ..., blob_id: _Optional[int] = ..., interrupt: _Optional[bool] = ...) -> None: ...

class DescribeParameter(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class ParameterDescription(_message.Message):
    __slots__ = ("name", "integer", "default_value", "minimum", "maximum")
    NAME_FIELD_NUMBER: _ClassVar[int]
    INTEGER_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_VALUE_FIELD_NUMBER: _ClassVar[int]
    MINIMUM_FIELD_NUMBER: _ClassVar[int]
    MAXIMUM_FIELD_NUMBER: _ClassVar[int]
    name: str
    integer: bool
    default_value: float
    minimum: float
    maximum: float
    def __init__(self, name: _Optional[str] = ..., integer: _Optional[bool] = ..., default_value: _Optional[float] = ..., minimum: _Optional[float] = ..., maximum: _Optional[float] = ...) -> None: ...

class Submit(_message.Message):
    __slots__ = ("key", "name", "sweep", "wishes", "order", "model_size", "data")
    KEY_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SWEEP_FIELD_NUMBER: _ClassVar[int]
    WISHES_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    MODEL_SIZE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    key: str
    name: str
    sweep: str
    wishes: OpenSession
    order: JobOrder
    model_size: int
    data: bytes
    def __init__(self, key: _Optional[str] = ..., name: _Optional[str] = ..., sweep: _Optional[str] = ..., wishes: _Optional[_Union[OpenSession, _Mapping]] = ..., order: _Optional[_Union[JobOrder, _Mapping]] = ..., model_size: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class Submitted(_message.Message):
    __slots__ = ("job_id", "repeated_key")
    JOB_ID_FIELD_NUMBER: _ClassVar[int]
    REPEATED_KEY_FIELD_NUMBER: _ClassVar[int]
    job_id: str
    repeated_key: bool
    def __init__(self, job_id: _Optional[str] = ..., repeated_key: _Optional[bool] = ...) -> None: ...

class AskJobs(_message.Message):
    __slots__ = ("verb", "job_ids")
    VERB_FIELD_NUMBER: _ClassVar[int]
    JOB_IDS_FIELD_NUMBER: _ClassVar[int]
    verb: JobVerb
    job_ids: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, verb: _Optional[_Union[JobVerb, str]] = ..., job_ids: _Optional[_Iterable[str]] = ...) -> None: ...

class BatchJob(_message.Message):
    __slots__ = ("job_id", "name", "sweep", "user", "state", "parameters", "attempts", "submitted_millis", "started_millis", "ended_millis", "node", "engine", "engine_version", "queued", "progress", "summary", "failure", "solution_size", "solution_offset", "action", "explaining_job_id", "tuning", "part")
    JOB_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SWEEP_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    SUBMITTED_MILLIS_FIELD_NUMBER: _ClassVar[int]
    STARTED_MILLIS_FIELD_NUMBER: _ClassVar[int]
    ENDED_MILLIS_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    ENGINE_VERSION_FIELD_NUMBER: _ClassVar[int]
    QUEUED_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    SOLUTION_SIZE_FIELD_NUMBER: _ClassVar[int]
    SOLUTION_OFFSET_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    EXPLAINING_JOB_ID_FIELD_NUMBER: _ClassVar[int]
    TUNING_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    job_id: str
    name: str
    sweep: str
    user: str
    state: BatchState
    parameters: ParameterSet
    attempts: int
    submitted_millis: int
    started_millis: int
    ended_millis: int
    node: str
    engine: str
    engine_version: str
    queued: Queued
    progress: Figures
    summary: JobSummary
    failure: Failure
    solution_size: int
    solution_offset: int
    action: JobAction
    explaining_job_id: str
    tuning: TuningReport
    part: bool
    def __init__(self, job_id: _Optional[str] = ..., name: _Optional[str] = ..., sweep: _Optional[str] = ..., user: _Optional[str] = ..., state: _Optional[_Union[BatchState, str]] = ..., parameters: _Optional[_Union[ParameterSet, _Mapping]] = ..., attempts: _Optional[int] = ..., submitted_millis: _Optional[int] = ..., started_millis: _Optional[int] = ..., ended_millis: _Optional[int] = ..., node: _Optional[str] = ..., engine: _Optional[str] = ..., engine_version: _Optional[str] = ..., queued: _Optional[_Union[Queued, _Mapping]] = ..., progress: _Optional[_Union[Figures, _Mapping]] = ..., summary: _Optional[_Union[JobSummary, _Mapping]] = ..., failure: _Optional[_Union[Failure, _Mapping]] = ..., solution_size: _Optional[int] = ..., solution_offset: _Optional[int] = ..., action: _Optional[_Union[JobAction, str]] = ..., explaining_job_id: _Optional[str] = ..., tuning: _Optional[_Union[TuningReport, _Mapping]] = ..., part: _Optional[bool] = ...) -> None: ...

class TuningReport(_message.Message):
    __slots__ = ("phase", "seconds", "allowed_seconds", "trials_done", "trials_running", "settings_tried", "measure", "rows", "best", "verdict", "conclusion")
    PHASE_FIELD_NUMBER: _ClassVar[int]
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    ALLOWED_SECONDS_FIELD_NUMBER: _ClassVar[int]
    TRIALS_DONE_FIELD_NUMBER: _ClassVar[int]
    TRIALS_RUNNING_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_TRIED_FIELD_NUMBER: _ClassVar[int]
    MEASURE_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    BEST_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    CONCLUSION_FIELD_NUMBER: _ClassVar[int]
    phase: TuningPhase
    seconds: float
    allowed_seconds: float
    trials_done: int
    trials_running: int
    settings_tried: int
    measure: TuningMeasure
    rows: _containers.RepeatedCompositeFieldContainer[TuningRow]
    best: ParameterSet
    verdict: TuningVerdict
    conclusion: str
    def __init__(self, phase: _Optional[_Union[TuningPhase, str]] = ..., seconds: _Optional[float] = ..., allowed_seconds: _Optional[float] = ..., trials_done: _Optional[int] = ..., trials_running: _Optional[int] = ..., settings_tried: _Optional[int] = ..., measure: _Optional[_Union[TuningMeasure, str]] = ..., rows: _Optional[_Iterable[_Union[TuningRow, _Mapping]]] = ..., best: _Optional[_Union[ParameterSet, _Mapping]] = ..., verdict: _Optional[_Union[TuningVerdict, str]] = ..., conclusion: _Optional[str] = ...) -> None: ...

class TuningRow(_message.Message):
    __slots__ = ("changes", "score", "gain", "trials", "stopped", "remark", "chosen")
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    GAIN_FIELD_NUMBER: _ClassVar[int]
    TRIALS_FIELD_NUMBER: _ClassVar[int]
    STOPPED_FIELD_NUMBER: _ClassVar[int]
    REMARK_FIELD_NUMBER: _ClassVar[int]
    CHOSEN_FIELD_NUMBER: _ClassVar[int]
    changes: ParameterSet
    score: float
    gain: float
    trials: int
    stopped: int
    remark: str
    chosen: bool
    def __init__(self, changes: _Optional[_Union[ParameterSet, _Mapping]] = ..., score: _Optional[float] = ..., gain: _Optional[float] = ..., trials: _Optional[int] = ..., stopped: _Optional[int] = ..., remark: _Optional[str] = ..., chosen: _Optional[bool] = ...) -> None: ...

class ListJobs(_message.Message):
    __slots__ = ("sweep", "search", "states", "limit", "after_job_id")
    SWEEP_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    AFTER_JOB_ID_FIELD_NUMBER: _ClassVar[int]
    sweep: str
    search: str
    states: _containers.RepeatedScalarFieldContainer[BatchState]
    limit: int
    after_job_id: str
    def __init__(self, sweep: _Optional[str] = ..., search: _Optional[str] = ..., states: _Optional[_Iterable[_Union[BatchState, str]]] = ..., limit: _Optional[int] = ..., after_job_id: _Optional[str] = ...) -> None: ...

class ReadLog(_message.Message):
    __slots__ = ("job_id", "offset", "follow")
    JOB_ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    FOLLOW_FIELD_NUMBER: _ClassVar[int]
    job_id: str
    offset: int
    follow: bool
    def __init__(self, job_id: _Optional[str] = ..., offset: _Optional[int] = ..., follow: _Optional[bool] = ...) -> None: ...

class FetchSolution(_message.Message):
    __slots__ = ("job_id", "offset", "summary", "explanation")
    JOB_ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    EXPLANATION_FIELD_NUMBER: _ClassVar[int]
    job_id: str
    offset: int
    summary: JobSummary
    explanation: bool
    def __init__(self, job_id: _Optional[str] = ..., offset: _Optional[int] = ..., summary: _Optional[_Union[JobSummary, _Mapping]] = ..., explanation: _Optional[bool] = ...) -> None: ...

class Command(_message.Message):
    __slots__ = ("name", "arguments", "json")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
    JSON_FIELD_NUMBER: _ClassVar[int]
    name: str
    arguments: _containers.RepeatedScalarFieldContainer[str]
    json: bool
    def __init__(self, name: _Optional[str] = ..., arguments: _Optional[_Iterable[str]] = ..., json: _Optional[bool] = ...) -> None: ...

class CommandOutput(_message.Message):
    __slots__ = ("text",)
    TEXT_FIELD_NUMBER: _ClassVar[int]
    text: str
    def __init__(self, text: _Optional[str] = ...) -> None: ...
