package coptcluster.server.scheduling;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A client's solve, or its allocation, from the first request until the result. */
public final class SimulatedSolve {
  /** Each attempt gives it an id of its own. */
  Request request;

  /** Seconds for a core of speed 1; for an allocation, how long it is held. */
  double work;

  final long submitted;
  long started = Long.MAX_VALUE;
  long finished;
  int results;

  /** Where it last started, and with which engine. */
  int node = -1;

  String engine = "";

  /** What its client was last told: its place and why it waits, or why it was refused. */
  int place;

  String reason = "";
  boolean accepted;
  boolean turnedAway;

  /** Its WaitTime is 0. */
  boolean impatient;

  /** Why it was stopped for others, each time. */
  final List<String> stops = new ArrayList<>();

  SimulatedSolve(Request request, double work, long submitted) {
    this.request = request;
    this.work = work;
    this.submitted = submitted;
  }

  static Request request(String user, int priority, Requirements requirements, long holdMillis) {
    return new Request(
        "", new Who("127.0.0.1", user, "laptop"), priority, requirements, Set.of(), holdMillis);
  }

  Request attempt(String id, Requirements requirements) {
    return new Request(
        id, request.who(), request.priority(), requirements, Set.of(), request.holdMillis());
  }

  /** Changes the terms of a batch job's further requests. */
  void become(boolean spare, boolean movable) {
    request =
        request.withRequirements(
            request.requirements().withKind(new RequestKind.BatchJob("job", spare, movable)));
  }

  public int results() {
    return results;
  }

  public double completionSeconds() {
    return (finished - submitted) / 1000.0;
  }

  double waitedSeconds() {
    return (started - submitted) / 1000.0;
  }
}
