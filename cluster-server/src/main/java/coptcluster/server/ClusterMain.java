package coptcluster.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Protocol;
import coptcluster.server.config.ConfigFile;
import coptcluster.server.installation.Installation;
import coptcluster.server.installation.ServiceFiles;
import coptcluster.server.provision.Elasticity;
import coptcluster.server.provision.LaunchSettings;
import coptcluster.server.provision.node.ElasticNode;
import coptcluster.server.provision.root.ElasticRoot;
import coptcluster.settings.Failures;
import coptcluster.settings.Notice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code copt_cluster}. */
@CommandLine.Command(
    name = "copt_cluster",
    description = "Serves solves to the clients of a compute cluster.",
    sortOptions = false)
public final class ClusterMain implements Callable<Integer> {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The cls.ini to read; relative paths in it start at its folder.")
  private @Nullable Path configPath;

  @Option(
      names = "--check-config",
      description = "Check the configuration, print the settings in effect, and exit.")
  private boolean checkConfig;

  @Option(
      names = "--print-service",
      paramLabel = "systemd|launchd",
      description = "Print a service file that runs this installation, and exit.")
  private @Nullable String serviceManager;

  @Option(names = "--demo", description = "Solve an example on a throwaway server, and exit.")
  private boolean demo;

  @Option(names = LaunchSettings.OPTION, hidden = true)
  private boolean elasticNode;

  @Option(names = "--version", description = "Print the version.")
  private boolean version;

  @Option(
      names = {"-h", "--help"},
      description = "Print this help.")
  private boolean help;

  public static void main(String[] arguments) {
    int code =
        new CommandLine(new ClusterMain())
            .setParameterExceptionHandler(
                (failure, unused) ->
                    report(
                        new Refusal(
                            ErrorCode.INVALID,
                            failure.getMessage() + "; see 'copt_cluster --help'")))
            .setExecutionExceptionHandler((failure, line, parsed) -> report(failure))
            .execute(arguments);
    System.exit(code);
  }

  private static int report(Exception failure) {
    return Failures.report(failure, System.err);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (help) {
      CommandLine.usage(this, System.out);
      return 0;
    } else if (version) {
      System.out.println("copt_cluster " + Protocol.productVersion());
      return 0;
    } else if (demo) {
      return Demo.run();
    } else if (elasticNode) {
      serveAsElasticNode();
      return 0;
    }
    ConfigFile config = configPath == null ? ConfigFile.find() : ConfigFile.at(configPath);
    ServerSettings settings = ServerSettings.read(config);
    if (checkConfig) {
      System.out.println(
          "# " + config.path().map(Path::toString).orElse("no cls.ini found: the defaults"));
      config.ini().effectiveSettings().forEach(System.out::println);
      settings.access().warnings().forEach(System.err::println);
      config.ini().unknownKeys().forEach(warning -> System.err.println(Notice.warning(warning)));
      return 0;
    }
    if (serviceManager != null) {
      Installation installation = Installation.of(config, configPath != null, settings.main());
      // Both managers read UTF-8, whatever the terminal's encoding is.
      System.out.writeBytes(ServiceFiles.text(serviceManager, installation).getBytes(UTF_8));
      System.out.flush();
      return 0;
    }
    Service.serve(
        config,
        settings,
        settings.provision().<Elasticity>map(ElasticRoot::new).orElse(Elasticity.NONE));
    return 0;
  }

  private static void serveAsElasticNode() throws IOException, InterruptedException {
    ElasticNode node = new ElasticNode(LaunchSettings.read(System.in));
    try {
      ConfigFile config = node.config();
      Service.serve(config, ServerSettings.read(config), node);
    } catch (IOException | RuntimeException e) {
      node.close();
      throw e;
    }
  }
}
