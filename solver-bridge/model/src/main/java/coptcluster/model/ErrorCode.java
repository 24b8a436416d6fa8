package coptcluster.model;

/** Why a request was refused or failed. The numbers are part of the protocol and never change. */
public enum ErrorCode {
  // COPT's own return codes keep their numbers.
  OUT_OF_MEMORY(1, Blame.SYSTEM),
  FILE(2, Blame.INPUT),
  INVALID(3, Blame.INPUT),
  LICENSE(4, Blame.ACCESS),
  INTERNAL(5, Blame.SYSTEM),
  NONCONVEX(8, Blame.INPUT),

  NO_TOKEN(129, Blame.ACCESS),
  QUEUE_TIMEOUT(130, Blame.ACCESS),
  QUEUE_FULL(131, Blame.ACCESS),
  UNREACHABLE(132, Blame.ACCESS),
  CONNECTION_LOST(133, Blame.ACCESS),
  PROTOCOL(134, Blame.ACCESS),
  SHUTTING_DOWN(135, Blame.ACCESS),
  TOO_MANY_CONNECTIONS(136, Blame.ACCESS),
  CANCELLED(137, Blame.ACCESS),
  SESSION_ENDED(138, Blame.ACCESS),

  FILTERED(140, Blame.ACCESS),
  LOGIN_FAILED(141, Blame.ACCESS),
  FORBIDDEN(142, Blame.ACCESS),
  TLS(143, Blame.ACCESS),
  BAD_TICKET(144, Blame.ACCESS),

  CONFIGURATION(150, Blame.INPUT),
  UNSUPPORTED(151, Blame.INPUT),
  LIMIT_EXCEEDED(152, Blame.INPUT),
  NOT_FOUND(153, Blame.INPUT),
  ENGINE_UNAVAILABLE(154, Blame.ACCESS),

  ENGINE_CRASHED(160, Blame.SYSTEM),
  STORAGE(161, Blame.SYSTEM);

  private enum Blame {
    INPUT,
    ACCESS,
    SYSTEM
  }

  private final int number;
  private final Blame blame;

  ErrorCode(int number, Blame blame) {
    this.number = number;
    this.blame = blame;
  }

  public int number() {
    return number;
  }

  /** Whether the fault lies in what was sent, so that the same request would fail anywhere. */
  public boolean blamesInput() {
    return blame == Blame.INPUT;
  }

  /** The exit code of a program that this error ends. */
  public int exitCode() {
    return switch (blame) {
      case SYSTEM -> 1;
      case INPUT -> 2;
      case ACCESS -> 3;
    };
  }

  /** The code with this number; one from a later release counts as internal. */
  public static ErrorCode of(int number) {
    for (ErrorCode code : values()) {
      if (code.number == number) {
        return code;
      }
    }
    return INTERNAL;
  }
}
