package coptcluster.server.worker;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.config.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;

/** Makes worker processes: with their libraries, their peers and their class archive. */
final class WorkerLauncher {
  private final Path scratch;
  private final double inflation;
  private final ScheduledExecutorService timers;
  private volatile List<FreeSolver> peers = List.of();

  /** Empties {@code scratch}, which is for the workers' own files. */
  WorkerLauncher(Path scratch, double inflation, ScheduledExecutorService timers) {
    this.scratch = scratch;
    this.inflation = inflation;
    this.timers = timers;
    Folders.discard(scratch);
  }

  void setPeers(List<FreeSolver> changed) {
    peers = changed;
  }

  /** A process can hold only one version of a solver. */
  List<FreeSolver> peersOf(WorkerWire.Load load) {
    return peers.stream().filter(peer -> !peer.load().getName().equals(load.getName())).toList();
  }

  /** Returns as soon as the process exists. */
  WorkerProcess launch(WorkerWire.Load load, List<FreeSolver> given, List<String> jvmOptions) {
    try {
      WorkerSolvers.recipe(load).unpack();
      WorkerWire.Load.Builder withPeers = load.toBuilder();
      given.forEach(peer -> withPeers.addPeers(peer.load()));
      List<String> options = new ArrayList<>(jvmOptions);
      options.addAll(WorkerArchive.options(Folders.createPrivate(scratch)));
      return new WorkerProcess(scratch, withPeers.build(), inflation, timers, options);
    } catch (IOException e) {
      throw new Refusal(ErrorCode.ENGINE_UNAVAILABLE, "cannot start a worker process: " + e, e);
    }
  }
}
