package coptcluster.soak;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import coptcluster.kit.FaultyProxy;
import coptcluster.kit.Program;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;

/**
 * One seeded series of faults, each of which is mended before the next. Several run side by side.
 * The seed decides the faults and their lengths, but not what the cluster is doing at the time.
 */
final class Havoc implements Callable<Void> {
  /** Past the 20 s after which clients and homes give a silent node up. */
  private static final long LONGEST_MILLIS = 25_000;

  private interface Action {
    void run() throws Exception;
  }

  private record Fault(String name, Action action) {}

  private final Random random;
  private final Duration length;
  private final Referee referee;
  private final List<Fault> faults = new ArrayList<>();

  Havoc(long seed, Duration length, Referee referee) {
    this.random = new Random(seed);
    this.length = length;
    this.referee = referee;
  }

  /** The faults that may cost no solve. Give each node another to begin with, so that all occur. */
  Havoc harmlessOn(SoakNode node, int first) {
    FaultyProxy links = node.proxy();
    add("links reset", () -> during(() -> links.setAway(true), () -> links.setAway(false)));
    add("node shut down", () -> during(() -> node.stop("TERM"), node::start));
    add("node drained and restarted", () -> during(node::drainAndStop, node::start));
    Collections.rotate(faults, -first);
    return this;
  }

  Havoc on(SoakNode node) {
    FaultyProxy links = node.proxy();
    harmlessOn(node, 0);
    add("node killed", () -> during(() -> node.stop("KILL"), node::start));
    add("node paused", () -> pause(List.of(node.daemon().program().handle())));
    add("workers killed", () -> node.daemon().workers().forEach(ProcessHandle::destroyForcibly));
    add("workers paused", () -> pause(node.daemon().workers()));
    add("links cut", () -> links.strike(FaultyProxy.Fault.CUT));
    add(
        "links down",
        () ->
            during(
                () -> {
                  links.setTarget(0);
                  links.strike(FaultyProxy.Fault.CUT);
                },
                () -> links.setTarget(node.daemon().port())));
    add("links stalled", () -> during(() -> links.setAsleep(true), () -> links.setAsleep(false)));
    add(
        "transfer cut",
        () -> links.plan(FaultyProxy.Fault.CUT, random.nextBoolean(), random.nextInt(1 << 17)));
    add(
        "tokens changed",
        () ->
            during(
                () -> node.command("settoken", "" + random.nextInt(SoakNode.MOST_TOKENS + 1)),
                () -> node.command("settoken", "" + SoakNode.TOKENS)));
    add(
        "clients barred",
        () ->
            during(
                () -> node.command("addblackrule", "127.0.0.1"),
                () -> node.command("resetfilters")));
    add("node drained", () -> during(() -> node.command("drain"), () -> node.command("resume")));
    Collections.shuffle(faults, random);
    return this;
  }

  Havoc on(List<Crowd> crowds) {
    for (Crowd crowd : crowds) {
      add("clients killed", () -> during(crowd::kill, () -> crowd.start(random.nextLong())));
      add("clients paused", () -> pause(List.of(crowd.handle())));
    }
    Collections.shuffle(faults, random);
    return this;
  }

  private void add(String name, Action action) {
    faults.add(new Fault(name, action));
  }

  @Override
  public Void call() throws Exception {
    long end = System.nanoTime() + length.toNanos();
    while (true) {
      for (Fault fault : faults) {
        int pauseMillis = random.nextInt(6_000);
        if (System.nanoTime() + MILLISECONDS.toNanos(pauseMillis) - end >= 0) {
          return null;
        }
        Thread.sleep(pauseMillis);
        referee.count("fault: " + fault.name);
        fault.action.run();
      }
      Collections.shuffle(faults, random);
    }
  }

  private void during(Action harm, Action mend) throws Exception {
    long longest = random.nextInt(10) == 0 ? Math.min(LONGEST_MILLIS, length.toMillis() / 3) : 0;
    long millis = Math.max(longest, random.nextInt(6_000));
    harm.run();
    Thread.sleep(millis);
    mend.run();
  }

  private void pause(List<ProcessHandle> processes) throws Exception {
    during(() -> signal("STOP", processes), () -> signal("CONT", processes));
  }

  /** A worker may have ended meanwhile, so a failure is no fault. */
  private static void signal(String name, List<ProcessHandle> processes) {
    for (ProcessHandle process : processes) {
      if (process.isAlive()) {
        Program.run(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()));
      }
    }
  }
}
