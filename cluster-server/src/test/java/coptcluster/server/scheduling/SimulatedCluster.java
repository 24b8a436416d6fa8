package coptcluster.server.scheduling;

import coptcluster.model.ErrorCode;
import coptcluster.model.run.EngineVersion;
import coptcluster.server.scheduling.node.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.LongToDoubleFunction;

/**
 * Real schedulers on a made-up clock, network and set of machines, all driven by one seed. Clients
 * behave as the real one does: they follow redirects, and ask again when their node goes.
 */
public final class SimulatedCluster {
  public static final Who SOMEONE = new Who("127.0.0.1", "ann", "laptop");
  static final Instant EPOCH = Instant.parse("2027-01-04T12:00:00Z");
  static final long RECLAIM_MILLIS = 600_000;
  private static final long TICK_MILLIS = 100;

  /**
   * A machine.
   *
   * @param speed work done by one core in a second
   * @param outsideLoad how many cores other programs keep busy, by the time in milliseconds
   */
  public record Hardware(int cores, double speed, LongToDoubleFunction outsideLoad) {}

  private record Event(long time, long sequence, Runnable action) {}

  private final Random random;
  private final SchedulerSettings settings;
  private final List<SimulatedNode> nodes = new ArrayList<>();
  private final Map<String, SimulatedNode> byId = new HashMap<>();
  private final List<SimulatedSolve> solves = new ArrayList<>();
  private final Map<String, Requirements> allocationsAsked = new HashMap<>();
  private final Set<SimulatedNode> unchecked = new LinkedHashSet<>();
  private final Set<String> answered = new HashSet<>();
  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::sequence));
  private long now;
  private long sequence;
  private long messages;
  private double faultRate;
  private int unfinished;
  private int entry = -1;
  private long splitUntil = Long.MIN_VALUE;
  private BiConsumer<SimulatedNode, Request> beforeGrant = (node, request) -> {};

  public SimulatedCluster(long seed, SchedulerSettings settings) {
    this.random = new Random(seed);
    this.settings = settings;
  }

  public static Inventory inventory(int tokens, int cores) {
    return new Inventory(
        tokens, cores, 0, List.of(new EngineVersion("highs", "1.12.0")), "", Set.of());
  }

  /**
   * Adds a machine with a token for each core, under the node with this index, or -1 for the root.
   */
  public void addNode(int parent, Hardware hardware) {
    SimulatedNode node =
        new SimulatedNode(nodes.size(), parent < 0 ? null : nodes.get(parent), hardware);
    nodes.add(node);
    boot(node);
    if (node.parent != null) {
      node.parent.children.add(node);
      link(node);
    }
    after(random.nextInt((int) TICK_MILLIS), () -> tick(node, random.nextInt(1000)));
  }

  private void boot(SimulatedNode node) {
    node.id = "n" + node.index + "-" + ++node.starts;
    byId.put(node.id, node);
    node.scheduler =
        new Scheduler(
            node.id,
            "" + node.index,
            node.installed.apply(
                inventory(node.hardware.cores, node.hardware.cores).withResources(node.stocks)),
            settings,
            () -> now,
            () -> EPOCH.plusMillis(now),
            random,
            effect -> carryOut(node, effect));
    node.scheduler.openLoanBook(node.disk, RECLAIM_MILLIS);
    node.scheduler.recallDefaultEngine(node.storedDefault);
    node.scheduler.recallReservations(node.storedBook);
    node.measure(now);
  }

  private void tick(SimulatedNode node, long count) {
    Hardware hardware = node.hardware;
    double share = Math.min(1, hardware.cores / node.busyCores(now));
    for (Map.Entry<String, SimulatedNode.Run> entry : List.copyOf(node.running.entrySet())) {
      SimulatedNode.Run run = entry.getValue();
      run.left -= hardware.speed * share * TICK_MILLIS / 1000;
      if (run.left <= 0) {
        finish(run.solve);
        node.running.remove(entry.getKey());
        node.scheduler.release(entry.getKey());
      }
    }
    if (count % (settings.reportMillis() / TICK_MILLIS) == 0) {
      node.measure(now);
    }
    node.scheduler.tick();
    after(TICK_MILLIS, () -> tick(node, count + 1));
  }

  private void carryOut(SimulatedNode node, Effect effect) {
    unchecked.add(node);
    if (effect instanceof Effect.SendUp up && node.parent != null) {
      String sender = node.id;
      transmit(node, () -> node.parent.scheduler.fromChild(sender, up.message()));
    } else if (effect instanceof Effect.SendDown down) {
      SimulatedNode child = byId.get(down.child());
      if (child.id.equals(down.child())) {
        transmit(child, () -> child.scheduler.fromParent(down.message()));
      }
    } else if (effect instanceof Effect.SaveLoans save) {
      write(node, save.loans());
    } else if (effect instanceof Effect.Granted granted) {
      start(node, answer(node, granted.lease().request().id()), granted.lease());
    } else if (effect instanceof Effect.SaveReservations save) {
      node.storedBook = save.book();
    } else if (effect instanceof Effect.Displace order) {
      displace(node, order);
    } else if (effect instanceof Effect.SaveDefaultEngine save) {
      node.storedDefault = save.learnt();
    } else if (effect instanceof Effect.Waiting waiting) {
      SimulatedSolve solve = node.asking.get(waiting.requestId());
      solve.accepted = true;
      solve.place = waiting.place();
      solve.reason = waiting.reason();
    } else if (effect instanceof Effect.Allocated allocated) {
      Requirements requirements = allocationsAsked.get(allocated.requestId());
      SimulatedSolve solve = answer(node, allocated.requestId());
      after(delay(), () -> hold(solve, requirements, allocated.parts()));
    } else if (effect instanceof Effect.Redirected redirected) {
      SimulatedSolve solve = answer(node, redirected.requestId());
      after(
          delay(),
          () ->
              redeem(
                  nodes.get(Integer.parseInt(redirected.address())), solve, redirected.ticket()));
    } else if (effect instanceof Effect.Refused refused) {
      onRefused(answer(node, refused.requestId()), refused);
    }
  }

  /** A job takes a moment to stop. A racer is then over, and any other job waits again. */
  private void displace(SimulatedNode node, Effect.Displace order) {
    SimulatedNode.Run run = node.running.get(order.requestId());
    if (run == null || run.stopping) {
      return;
    }
    SimulatedSolve solve = run.solve;
    boolean spare = solve.request.isSpare();
    if (!spare && !(solve.request.isMovable() && order.cause().startsWith("reservation"))) {
      throw new AssertionError(solve.request + " was stopped by " + order.cause());
    }
    run.stopping = true;
    solve.stops.add(order.cause());
    after(
        1 + random.nextInt(1_000),
        () -> {
          if (node.running.remove(order.requestId(), run)) {
            node.scheduler.release(order.requestId());
            if (spare) {
              finish(solve);
            } else {
              solve.become(false, false);
              ask(solve);
            }
          }
        });
  }

  /** The racer becomes the only one of its race, with so much work left, if it runs. */
  void keepToken(SimulatedSolve racer, double work) {
    for (SimulatedNode node : nodes) {
      node.running.forEach(
          (id, run) -> {
            if (run.solve == racer && !run.stopping) {
              racer.become(false, true);
              racer.work = work;
              run.left = work;
              node.scheduler.keepToken(id);
            }
          });
    }
  }

  private void start(SimulatedNode node, SimulatedSolve solve, Lease lease) {
    Request request = lease.request();
    beforeGrant.accept(node, request);
    if (request.requirements().isAllocation()) {
      node.held.put(request.id(), request);
      return;
    }
    solve.started = now;
    solve.node = node.index;
    solve.engine = lease.engine().name();
    node.running.put(request.id(), new SimulatedNode.Run(solve));
    if (!request.requirements().resources().isEmpty()) {
      nodes.forEach(owner -> owner.checkResources(nodes));
    }
    if (node.running.size() > node.hardware.cores) {
      throw new AssertionError(node.id + " runs more than it has tokens for");
    }
  }

  private void finish(SimulatedSolve solve) {
    solve.results++;
    solve.finished = now;
    unfinished--;
  }

  /** A part of the tree may lack what a request names. A session gives up with its allocation. */
  private void onRefused(SimulatedSolve solve, Effect.Refused refused) {
    if (solve == null) {
      return;
    }
    solve.reason = refused.message();
    if (refused.code() == ErrorCode.BAD_TICKET) {
      after(1, () -> ask(solve));
    } else if (refused.code() == ErrorCode.QUEUE_FULL && solve.accepted) {
      after(5_000, () -> ask(solve)); // As a batch job's home does.
    } else if (refused.code() == ErrorCode.QUEUE_FULL || solve.impatient) {
      solve.turnedAway = true;
      unfinished--;
    } else if (solve.request.requirements().equals(Requirements.ANY)) {
      throw new AssertionError("an accepted request was refused: " + refused);
    } else if (solve.request.requirements().isInAllocation()) {
      finish(solve);
    } else {
      after(1_000, () -> ask(solve));
    }
  }

  /** Takes all parts or asks again, starts a session more than it has tokens, and ends in time. */
  private void hold(SimulatedSolve solve, Requirements requirements, List<AllocationPart> parts) {
    if (parts.stream().mapToInt(AllocationPart::tokens).sum() != requirements.tokens()) {
      throw new AssertionError("an allocation came in part: " + parts);
    }
    Map<String, SimulatedNode> holders = new LinkedHashMap<>();
    for (AllocationPart part : parts) {
      Request request = solve.attempt("r" + ++sequence, requirements.part(part.tokens()));
      SimulatedNode node = nodes.get(Integer.parseInt(part.address()));
      holders.put(request.id(), node);
      node.scheduler.redeem(request, part.ticket());
    }
    Runnable release =
        () ->
            holders.forEach(
                (id, node) -> {
                  node.held.remove(id);
                  node.scheduler.release(id);
                });
    if (holders.entrySet().stream()
        .anyMatch(part -> !part.getValue().held.containsKey(part.getKey()))) {
      release.run();
      ask(solve);
      return;
    }
    solve.started = now;
    for (int session = 0; session <= requirements.tokens(); session++) {
      submit(
          solve.attempt(
              "", Requirements.ANY.inAllocation(requirements.allocationName().orElseThrow())),
          1);
    }
    after(
        Math.round(1000 * solve.work),
        () -> {
          release.run();
          finish(solve);
        });
  }

  /** A write may be slow, and is lost if the daemon dies first. */
  private void write(SimulatedNode node, List<Loan> loans) {
    Scheduler writer = node.scheduler;
    long number = ++sequence;
    after(
        delay(),
        () -> {
          if (node.scheduler == writer && number > node.lastWrite) {
            node.lastWrite = number;
            node.disk = loans;
            writer.loansSaved(loans);
          }
        });
  }

  private SimulatedSolve answer(SimulatedNode node, String requestId) {
    if (!answered.add(requestId)) {
      throw new AssertionError(requestId + " was answered twice");
    }
    return node.asking.remove(requestId);
  }

  private void redeem(SimulatedNode node, SimulatedSolve solve, String ticket) {
    if (solve.request.batchJob().isPresent()) {
      node.scheduler
          .claim(ticket)
          .ifPresentOrElse(lease -> start(node, solve, lease), () -> ask(solve));
      return;
    }
    Request request = request(solve);
    node.asking.put(request.id(), solve);
    node.scheduler.redeem(request, ticket);
    if (node.running.containsKey(request.id()) && happens()) {
      Request replay = request(solve);
      node.scheduler.redeem(replay, ticket);
      if (node.running.containsKey(replay.id())) {
        throw new AssertionError("a ticket was used twice");
      }
    }
  }

  /** Sends over the link between this child and its parent. */
  private void transmit(SimulatedNode child, Runnable delivery) {
    messages++;
    int connection = child.connection;
    for (int copies = happens() ? 2 * random.nextInt(2) : 1; copies > 0; copies--) {
      after(
          delay(),
          () -> {
            if (child.linked && child.connection == connection) {
              delivery.run();
            }
          });
    }
  }

  /** Without faults all take as long, so that messages keep their order as on a real connection. */
  private long delay() {
    return happens() ? random.nextInt(15_000) : 1;
  }

  private boolean happens() {
    return faultRate > 0 && random.nextDouble() < faultRate;
  }

  /** From now on this share of messages is lost or repeated, and as large a share is late. */
  public void setFaultRate(double rate) {
    faultRate = rate;
  }

  /** Cuts a node off from its parent for a while. Each side notices in its own time. */
  public void partition(int index, long millis) {
    SimulatedNode node = nodes.get(index);
    if (node.parent == null || !node.linked) {
      return;
    }
    node.linked = false;
    splitUntil = Math.max(splitUntil, now + millis);
    node.connection++;
    String id = node.id;
    after(random.nextLong(millis), () -> node.parent.scheduler.childLost(id));
    after(random.nextLong(millis), () -> node.scheduler.parentLost());
    after(millis, () -> link(node));
  }

  private void link(SimulatedNode node) {
    node.linked = true;
    node.scheduler.parentLinked();
  }

  /** The daemon dies and starts again with nothing, and its clients ask elsewhere. */
  public void restart(int index) {
    SimulatedNode node = nodes.get(index);
    partition(index, 1 + random.nextInt(3_000));
    node.children.forEach(child -> partition(child.index, 1 + random.nextInt(3_000)));
    List<SimulatedSolve> homeless = new ArrayList<>(node.asking.values());
    node.running.values().forEach(run -> homeless.add(run.solve));
    node.asking.clear();
    node.running.clear();
    node.held.clear();
    boot(node);
    homeless.forEach(this::ask);
  }

  /** A client enters at a random node, with this many seconds of work for a core of speed 1. */
  public void submit(int priority, double work) {
    submit(new Request("", SOMEONE, priority, Requirements.ANY, Set.of()), work);
  }

  SimulatedSolve submit(Request request, double work) {
    return submit(request, work, false);
  }

  SimulatedSolve submit(Request request, double work, boolean impatient) {
    SimulatedSolve solve = new SimulatedSolve(request, work, now);
    solve.impatient = impatient;
    solves.add(solve);
    unfinished++;
    ask(solve);
    return solve;
  }

  void enterOnlyAt(int index) {
    entry = index;
  }

  void declare(int index, Map<String, Stock> stocks) {
    nodes.get(index).stocks = stocks;
    nodes.get(index).scheduler.changeInventory(inventory -> inventory.withResources(stocks));
  }

  /** Gives a node this default of its own, and these engines beside HiGHS. */
  void install(int index, String defaultEngine, EngineVersion... engines) {
    SimulatedNode node = nodes.get(index);
    List<EngineVersion> all = new ArrayList<>(List.of(engines));
    all.addAll(inventory(0, 0).engines());
    node.installed = inventory -> inventory.withEngines(all, defaultEngine);
    node.scheduler.changeInventory(node.installed);
  }

  Scheduler scheduler(int index) {
    return nodes.get(index).scheduler;
  }

  void eraseDisk(int index) {
    nodes.get(index).disk = List.of();
    nodes.get(index).storedBook = ReservationBook.EMPTY;
  }

  void putInGroup(int index, String group) {
    SimulatedNode node = nodes.get(index);
    node.installed =
        old ->
            new Inventory(
                old.tokens(), old.cores(), 0, old.engines(), "", Set.of(group), old.resources());
    node.scheduler.changeInventory(node.installed);
  }

  void checkBeforeEachGrant(BiConsumer<SimulatedNode, Request> check) {
    beforeGrant = check;
  }

  List<SimulatedNode> nodes() {
    return nodes;
  }

  boolean wasSplitWithin(Duration time) {
    return splitUntil > now - time.toMillis();
  }

  long now() {
    return now;
  }

  Instant wallTime() {
    return EPOCH.plusMillis(now);
  }

  private void ask(SimulatedSolve solve) {
    SimulatedNode node = nodes.get(entry < 0 ? random.nextInt(nodes.size()) : entry);
    Request request = request(solve);
    if (request.requirements().isAllocation()) {
      request =
          request.withRequirements(
              request
                  .requirements()
                  .forAllocation("a" + sequence, request.requirements().tokens()));
      allocationsAsked.put(request.id(), request.requirements());
    }
    node.asking.put(request.id(), solve);
    node.scheduler.request(
        request,
        solve.impatient ? 0 : request.requirements().isInAllocation() ? 10_000 : Long.MAX_VALUE,
        now - solve.submitted);
  }

  private Request request(SimulatedSolve solve) {
    return solve.attempt("r" + ++sequence, solve.request.requirements());
  }

  private void after(long millis, Runnable action) {
    events.add(new Event(now + millis, ++sequence, action));
  }

  /** Lets simulated time pass, with a check after each event. */
  public void run(long millis, Runnable check) {
    long end = now + millis;
    while (events.element().time <= end) {
      Event event = events.remove();
      now = event.time;
      event.action.run();
      check.run();
    }
    now = end;
  }

  void run(long millis) {
    run(millis, this::checkTokens);
  }

  /** Checks the books of each node that has done anything. Resources are checked at each grant. */
  public void checkTokens() {
    unchecked.forEach(SimulatedNode::checkTokens);
    unchecked.clear();
  }

  List<SimulatedSolve> running() {
    return nodes.stream()
        .flatMap(node -> node.running.values().stream())
        .map(run -> run.solve)
        .toList();
  }

  /** The tokens in use as the root believes, summed over the nodes that it knows. */
  public int usedTokens() {
    return root().knownNodes().stream().mapToInt(status -> status.used().tokens()).sum();
  }

  public Scheduler root() {
    return nodes.get(0).scheduler;
  }

  public List<SimulatedSolve> solves() {
    return solves;
  }

  public int unfinished() {
    return unfinished;
  }

  public long messages() {
    return messages;
  }
}
