package coptcluster.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import coptcluster.client.BatchQueue;
import coptcluster.client.Consts;
import coptcluster.client.CoptException;
import coptcluster.client.DblInfo;
import coptcluster.client.Envr;
import coptcluster.client.Expr;
import coptcluster.client.Model;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The Java client as {@code connection-scenarios.txt} drives it. */
public final class JavaScenarioDriver {
  private Envr env;
  private volatile Model model;
  private volatile String job;

  public static void main(String[] arguments) throws Exception {
    JavaScenarioDriver driver = new JavaScenarioDriver();
    ExecutorService worker = Executors.newSingleThreadExecutor();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      String[] words = line.split(" ", -1);
      if (line.equals("interrupt")) {
        driver.model.interrupt();
      } else if (line.equals("cancel")) {
        new BatchQueue().cancel(driver.job);
      } else {
        worker.execute(() -> driver.obey(words[0], words[words.length - 1]));
      }
    }
    worker.shutdown();
  }

  private void obey(String command, String argument) {
    try {
      System.out.println(command + " done " + answer(command, argument));
    } catch (CoptException e) {
      System.out.println(command + " failed " + e.getCode() + " " + e.getMessage());
    } catch (RuntimeException e) {
      System.out.println("driver crashed: " + e);
    }
  }

  private static void crowd(int size) throws CoptException {
    List<Envr> envs = new ArrayList<>();
    List<Model> models = new ArrayList<>();
    try {
      for (int number = 0; number < size; number++) {
        envs.add(new Envr());
        models.add(envs.get(number).createModel("crowd"));
        models.get(number).addVar(number, size, 1, Consts.CONTINUOUS, "");
      }
      for (int turn = 0; turn < 2 * size; turn++) {
        Model next = models.get(turn % size);
        next.solve();
        if (next.getDblAttr("ObjVal") != turn % size) {
          throw new IllegalStateException("another model's answer");
        }
      }
    } finally {
      envs.forEach(Envr::close);
    }
  }

  private String answer(String command, String argument) throws CoptException {
    switch (command) {
      case "open" -> {
        env = new Envr();
        return env.getEngine();
      }
      case "wide" -> {
        model = env.createModel("wide");
        for (int left = Integer.parseInt(argument); left > 0; left--) {
          model.addVar(0, 1, 1, Consts.CONTINUOUS, "");
        }
        model.addConstr(new Expr(model.getVar(0), 1), Consts.LESS_EQUAL, 5, "");
        model.setObjSense(Consts.MAXIMIZE);
      }
      case "read" -> {
        model = env.createModel("read");
        model.read(argument);
        model.setIncumbentListener(found -> System.out.println("incumbent"));
      }
      case "bound" -> model.getVar(0).set(DblInfo.UB, Double.parseDouble(argument));
      case "solve" -> {
        model.solve();
        boolean solved = model.getIntAttr("HasSol") == 1;
        return "status %d objective %s job %s"
            .formatted(
                model.getIntAttr("Status"),
                solved ? Math.round(model.getDblAttr("ObjVal")) : "none",
                model.getJobId().orElse("none"));
      }
      case "objective" -> {
        return Long.toString(Math.round(model.getDblAttr("ObjVal")));
      }
      case "write" -> model.write(argument);
      case "crowd" -> crowd(Integer.parseInt(argument));
      case "submit" -> job = new BatchQueue().submit(Path.of(argument), Map.of());
      case "follow" -> new BatchQueue().readLog(job, true, System.out::println);
      case "wait" -> {
        return new BatchQueue().waitFor(job).getStatus();
      }
      case "close" -> {
        if (env != null) {
          env.close();
        }
      }
      default -> throw new IllegalArgumentException("no command " + command);
    }
    return "";
  }
}
