package coptcluster.soak;

import static java.util.stream.Collectors.joining;

import coptcluster.client.BatchQueue;
import coptcluster.client.BatchStatus;
import coptcluster.client.CoptException;
import coptcluster.client.DblInfo;
import coptcluster.client.Envr;
import coptcluster.client.EnvrConfig;
import coptcluster.client.Model;
import coptcluster.model.SolveStatus;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;

/**
 * A process of Java clients that solve the puzzles in the working folder until its input ends, and
 * print the lines that {@link Referee} reads. {@code tests/soak_client.py} is its twin.
 */
public final class SoakClient {
  private static final CountDownLatch END = new CountDownLatch(1);

  private final Random random;
  private final List<String> servers;
  private final String[] puzzles = new File(".").list((folder, name) -> name.endsWith(".lp"));

  private SoakClient(long seed, List<String> servers) {
    this.random = new Random(seed);
    this.servers = new ArrayList<>(servers);
    Arrays.sort(puzzles);
  }

  /** The arguments are a seed, the number of clients, and the servers. */
  public static void main(String[] arguments) throws Exception {
    Random seeds = new Random(Long.parseLong(arguments[0]));
    List<String> servers = List.of(arguments).subList(2, arguments.length);
    for (int left = Integer.parseInt(arguments[1]); left > 0; left--) {
      new Thread(new SoakClient(seeds.nextLong(), servers)::work).start();
    }
    System.in.readAllBytes();
    END.countDown();
  }

  private void work() {
    try {
      while (!END.await(random.nextInt(4_000), TimeUnit.MILLISECONDS)) {
        boolean batch = random.nextInt(3) == 0;
        String puzzle = puzzles[random.nextInt(puzzles.length)];
        try {
          if (batch) {
            submit(puzzle);
          } else {
            solve(puzzle);
          }
        } catch (CoptException e) {
          say("failed " + (batch ? "batch " : "session ") + e.getCode() + " " + e.getMessage());
        }
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      say("crashed " + e + " at " + Arrays.toString(e.getStackTrace()));
    }
  }

  private EnvrConfig config() throws CoptException {
    Collections.shuffle(servers, random);
    EnvrConfig config = new EnvrConfig();
    config.set("Cluster", String.join(";", servers));
    config.set("WaitTime", "30");
    // Each shutdown under a solve takes one, and all three nodes restart every few seconds.
    config.set("Failovers", "10");
    config.set("NoBanner", "1");
    return config;
  }

  /** An endless puzzle's name gives its seconds. */
  private static Map<String, Double> limits(String puzzle) {
    return puzzle.startsWith("endless")
        ? Map.of("TimeLimit", Double.valueOf(puzzle.replaceAll("\\D", "")))
        : Map.of();
  }

  private void solve(String puzzle) throws CoptException {
    try (Envr env = new Envr(config());
        Model model = env.createModel(puzzle)) {
      model.setIntParam("LogToConsole", 0);
      model.read(puzzle);
      for (Map.Entry<String, Double> limit : limits(puzzle).entrySet()) {
        model.setDblParam(limit.getKey(), limit.getValue());
      }
      for (int solves = 1 + random.nextInt(2); solves > 0; solves--) {
        int bonus = random.nextInt(1_000);
        model.getVar(0).set(DblInfo.UB, bonus);
        try {
          model.solve();
        } catch (CoptException e) {
          say("failed solve " + e.getCode() + " " + e.getMessage());
          return;
        }
        String solution =
            model.getIntAttr("HasSol") == 1
                ? solution(model.getDblAttr("ObjVal"), Arrays.stream(model.getSolution()))
                : "";
        SolveStatus status = SolveStatus.of(model.getIntAttr("Status"));
        say("answer session " + puzzle + " " + bonus + " " + status + solution);
      }
    }
  }

  private void submit(String puzzle) throws CoptException {
    BatchQueue queue = new BatchQueue(config());
    String job = queue.submit(Path.of(puzzle), limits(puzzle));
    say("submitted " + puzzle + " " + job);
    say(outcome(queue, puzzle, job));
  }

  /** Waits for a batch job, and returns the line that reports it. */
  static String outcome(BatchQueue queue, String puzzle, String job) throws CoptException {
    BatchStatus end = queue.waitFor(job);
    if (end.getStatus().equals("FAILED")) {
      return "abandoned " + job + " " + end.getRemark();
    }
    String solution =
        end.hasSolution()
            ? solution(
                end.getObjVal(),
                queue.getValues(job).values().stream().mapToDouble(Double::doubleValue))
            : "";
    return "answer batch " + puzzle + " 0 " + end.getStatus() + solution;
  }

  private static String solution(double objective, DoubleStream values) {
    return " " + objective + " " + values.mapToObj(Double::toString).collect(joining(" "));
  }

  private static void say(String line) {
    System.out.println(line.replace('\n', ' ') + Referee.LINE_END);
  }
}
