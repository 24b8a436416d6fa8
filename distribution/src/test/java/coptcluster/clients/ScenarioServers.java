package coptcluster.clients;

import static java.util.Objects.requireNonNull;

import coptcluster.access.TestAuthority;
import coptcluster.kit.TestDaemon;
import coptcluster.link.Machine;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The daemons that scenarios name. Each starts when it is first needed, and again after its end.
 */
final class ScenarioServers implements AutoCloseable {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{([a-z]+)}");

  private final Path folder;
  private final Map<String, String> declared = new HashMap<>();
  private final Map<String, TestDaemon> running = new HashMap<>();
  private final Map<String, String> fixed = new HashMap<>();
  private int starts;

  ScenarioServers(Path folder) throws Exception {
    this.folder = folder;
    TestAuthority ours = new TestAuthority(folder, "ours");
    ours.issue("server", TestAuthority.valid());
    ours.issue("client", TestAuthority.valid());
    new TestAuthority(folder, "theirs");
    fixed.put("folder", folder.toString());
    fixed.put("me", System.getProperty("user.name") + "@" + Machine.name());
    fixed.put("closed", "127.0.0.1:" + TestDaemon.closedPort());
    fixed.put("port", Integer.toString(TestDaemon.closedPort()));
  }

  void declare(String name, String settings) {
    declared.put(name, settings);
  }

  void define(String placeholder, String value) {
    fixed.put(placeholder, value);
  }

  TestDaemon get(String name) {
    if (!running.containsKey(name)) {
      String[] lines = expand(requireNonNull(declared.get(name), name)).split(" \\| ", -1);
      TestDaemon daemon = TestDaemon.start(folder.resolve(name + ++starts), lines);
      running.put(name, daemon);
      if (declared.get(name).contains("Parent")) {
        daemon.program().awaitOutput("linked to parent");
      }
    }
    return running.get(name);
  }

  String expand(String text) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(
            name ->
                Matcher.quoteReplacement(
                    fixed.containsKey(name.group(1))
                        ? fixed.get(name.group(1))
                        : get(name.group(1)).address()));
  }

  void end(String name, String signal) {
    try (TestDaemon daemon = running.remove(name)) {
      daemon.program().signal(signal);
      daemon.program().awaitEnd();
    }
  }

  @Override
  public void close() {
    running.values().forEach(daemon -> daemon.program().close());
    running.values().forEach(TestDaemon::close);
  }
}
