package coptcluster.server.scheduling;

import coptcluster.server.scheduling.node.Scheduler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** One machine of a {@link SimulatedCluster}: its daemon, its disk and what really runs on it. */
final class SimulatedNode {
  static final class Run {
    final SimulatedSolve solve;
    double left;
    boolean stopping;

    Run(SimulatedSolve solve) {
      this.solve = solve;
      left = solve.work;
    }
  }

  final int index;
  final SimulatedNode parent;
  final SimulatedCluster.Hardware hardware;
  final List<SimulatedNode> children = new ArrayList<>();
  final Map<String, SimulatedSolve> asking = new LinkedHashMap<>();
  final Map<String, Run> running = new LinkedHashMap<>();

  /** The parts of allocations, by the id of the request that holds each. */
  final Map<String, Request> held = new HashMap<>();

  Map<String, Stock> stocks = Map.of();
  UnaryOperator<Inventory> installed = UnaryOperator.identity();
  List<Loan> disk = List.of();
  DefaultEngine storedDefault = DefaultEngine.UNKNOWN;
  ReservationBook storedBook = ReservationBook.EMPTY;
  long lastWrite;
  Scheduler scheduler;
  String id;
  int starts;

  /** Counts the connections to the parent; a message never outlives the one it was sent on. */
  int connection;

  boolean linked;

  SimulatedNode(int index, SimulatedNode parent, SimulatedCluster.Hardware hardware) {
    this.index = index;
    this.parent = parent;
    this.hardware = hardware;
  }

  double busyCores(long now) {
    return running.size() + hardware.outsideLoad().applyAsDouble(now);
  }

  void measure(long now) {
    int cores = hardware.cores();
    double cpu = Math.min(1, busyCores(now) / cores);
    scheduler.measure(
        new Measures(cores * hardware.speed(), cores * 4096, cores, 1, 1),
        new Measures(cpu, 0.1 + cpu / 2, 0, 0, 0));
  }

  @Override
  public String toString() {
    return "%s (%d tokens%s) %s"
        .formatted(
            id,
            hardware.cores(),
            parent == null || linked ? "" : ", cut off",
            scheduler.status().holdings().tokensByUser());
  }

  /** Its books must agree with what runs here, and stay within what it has. */
  void checkTokens() {
    Map<String, Integer> unused = new HashMap<>();
    held.values().stream()
        .map(Request::requirements)
        .forEach(part -> unused.put(part.allocationName().orElseThrow(), part.tokens()));
    int taken = unused.values().stream().mapToInt(Integer::intValue).sum();
    for (Run run : running.values()) {
      Optional<String> allocation = run.solve.request.requirements().allocationName();
      taken += allocation.isEmpty() || unused.merge(allocation.get(), -1, Integer::sum) < 0 ? 1 : 0;
    }
    int used = scheduler.status().used().tokens();
    if (scheduler.leaseCount() != running.size() || used < taken || used > hardware.cores()) {
      throw new AssertionError(id + " counts " + used + " tokens, and " + taken + " are taken");
    }
  }

  /** What runs, here or anywhere, must stay within the resources that this node declares. */
  void checkResources(List<SimulatedNode> all) {
    stocks.forEach(
        (name, stock) -> {
          int used =
              (stock.shared() ? all : List.of(this))
                  .stream()
                      .flatMap(node -> node.running.values().stream())
                      .mapToInt(
                          run -> run.solve.request.requirements().resources().getOrDefault(name, 0))
                      .sum();
          if (used > stock.count()) {
            throw new AssertionError(name + " is overdrawn: " + used + " of " + stock.count());
          }
        });
  }
}
