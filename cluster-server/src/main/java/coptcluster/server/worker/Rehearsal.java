package coptcluster.server.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import coptcluster.engine.local.TinyProblem;
import coptcluster.model.Action;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.ProblemPacking;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Small jobs for a worker that nobody is waiting for. They load the classes of a job at both ends
 * of the socket, which would otherwise hold up a user's first solve by a tenth of a second.
 */
final class Rehearsal {
  /** No real job has this number, so no interrupt can reach a rehearsal. */
  private static final long NUMBER = Long.MAX_VALUE;

  private static final String MODEL =
      """
      NAME rehearsal
      ROWS
       N cost
       L room
      COLUMNS
       x cost -2.5 room 1
      RHS
       rhs room 5
      BOUNDS
       UP bound x 3
      ENDATA
      """;

  private Rehearsal() {}

  /** A solver that would need a floating or web licence is not run: its worker only reads. */
  static List<Task> tasks(WorkerWire.Load load) {
    MemoryPayload text = new MemoryPayload(ByteBuffer.wrap(MODEL.getBytes(UTF_8)));
    if (load.getLeased()) {
      return List.of(Task.of(Action.READ, text, Parameters.NONE).withFile("mps", "rehearsal.mps"));
    }
    // Without time for a second search, no peer's library is loaded.
    Parameters plain =
        Parameters.NONE.with(Parameters.THREADS, 1).with(Parameters.CONFIRM_TIME.name(), 0);
    return List.of(
        Task.of(Action.SOLVE, text, plain).withFile("mps", "rehearsal.mps"),
        Task.of(Action.SOLVE, ProblemPacking.pack(TinyProblem.lp(), Hints.NONE), plain)
            .withSolutionCheck());
  }

  /**
   * Runs a task on a worker that has loaded its solver. A refusal is left for a real job to meet.
   */
  static void run(WorkerProcess worker, Task task) throws IOException {
    WorkerWire.Run.Builder run =
        WorkerWire.Run.newBuilder()
            .setNumber(NUMBER)
            .setOrder(Messages.toWire(task))
            .setFallsBack(true)
            .setModel(WirePayloads.of(task.model()));
    worker.send(WorkerWire.Request.newBuilder().setRun(run));
    WorkerWire.Reply reply;
    do {
      reply = worker.receive();
    } while (!reply.hasResult() && !reply.hasFailure());
    if (reply.hasResult()) {
      var unused = Messages.fromWire(reply.getResult());
    }
    if (reply.getUnsound()) {
      worker.markUnfit();
    }
  }
}
