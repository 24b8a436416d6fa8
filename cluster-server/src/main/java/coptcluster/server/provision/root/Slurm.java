package coptcluster.server.provision.root;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm, through sbatch, squeue and scancel. */
final class Slurm implements BatchSystem {
  private static final Pattern SUBMITTED = Pattern.compile("(?m)^(\\d+)(;\\S+)?$");
  private static final Pattern TIME = Pattern.compile("(?:(?:(\\d+)-)?(\\d+):)?(\\d+):(\\d+)");

  private static final Pattern ALREADY_OVER =
      Pattern.compile("Invalid job id specified|already completing or completed");

  /**
   * Reasons that concern the job's own terms, and holds after a failure, which only a person lifts.
   * PartitionNodeLimit is not among them, since Slurm also gives it while nodes are drained.
   */
  private static final Pattern HOPELESS =
      Pattern.compile(
          "Partition(Config|TimeLimit)|BadConstraints|DependencyNeverSatisfied|MaxMemPerLimit"
              + "|Invalid(Account|QOS)|(Account|QOS)NotAllowed|(Assoc|QOS)(Max\\w+Per(Job|Node)|Min)\\w*"
              + "|ReservationDeleted|JobHoldMaxRequeue|.*requeued.(in.)?held.*");

  /** Runs one of Slurm's commands, and returns its standard output. */
  interface Runner {
    String run(List<String> command, String input) throws IOException;
  }

  private final ProvisionSettings settings;
  private final Runner runner;

  Slurm(ProvisionSettings settings, Runner runner) {
    this.settings = settings;
    this.runner = runner;
  }

  @Override
  public String submit(String name, String script, Path output) throws IOException {
    // The last of two options wins, so the administrator may move the output but nothing else.
    List<String> command =
        new ArrayList<>(List.of("sbatch", "--output=" + output.toString().replace("%", "%%")));
    command.addAll(settings.submitArguments());
    command.addAll(
        List.of(
            "--parsable",
            "--job-name=" + name,
            "--no-requeue",
            "--nodes=1",
            "--ntasks=1",
            "--cpus-per-task=" + settings.cpus(),
            "--mem=" + settings.memoryMegabytes() + "M",
            "--time=" + settings.wallTime().plusSeconds(59).toMinutes()));
    String answer = runner.run(command, script);
    Matcher id = SUBMITTED.matcher(answer);
    if (!id.find()) {
      throw new IOException("sbatch named no job: " + answer.strip());
    }
    return id.group(1);
  }

  @Override
  public List<Job> list(Set<String> names) throws IOException {
    // By name: asked for an id that it has forgotten, squeue fails as if the controller were down.
    String table =
        runner.run(
            List.of(
                "squeue",
                "--noheader",
                "--all",
                "--me",
                "--states=all",
                "--name=" + String.join(",", names),
                "--format=%j|%i|%T|%L|%r"),
            "");
    List<Job> jobs = new ArrayList<>();
    for (String line : table.lines().filter(line -> !line.isBlank()).toList()) {
      String[] cells = line.strip().split("\\|", 5);
      if (cells.length < 5) {
        throw new IOException("squeue printed a line that is no job: " + line);
      }
      String reason = cells[4].equals("None") ? "" : cells[4];
      jobs.add(
          new Job(
              cells[0], cells[1], phase(cells[2], reason), cells[2], reason, timeLeft(cells[3])));
    }
    return jobs;
  }

  private static Phase phase(String state, String reason) {
    return switch (state) {
      case "PENDING" -> HOPELESS.matcher(reason).matches() ? Phase.HOPELESS : Phase.WAITING;
      case "RESV_DEL_HOLD", "REQUEUE_HOLD", "SPECIAL_EXIT" -> Phase.HOPELESS;
      case "RUNNING" -> Phase.RUNNING;
      case "COMPLETING", "STAGE_OUT" -> Phase.ENDING;
      case "COMPLETED" -> Phase.DONE;
      case "CANCELLED", "PREEMPTED", "TIMEOUT" -> Phase.STOPPED;
      case "FAILED", "OUT_OF_MEMORY", "NODE_FAIL", "BOOT_FAIL", "DEADLINE" -> Phase.FAILED;
      // Such as CONFIGURING, SUSPENDED, or a later release's. To forget a live job would leak it.
      default -> Phase.WAITING;
    };
  }

  private static Optional<Duration> timeLeft(String text) {
    Matcher time = TIME.matcher(text);
    if (!time.matches()) {
      return switch (text) {
        case "UNLIMITED" -> Optional.of(Duration.ofDays(365));
        case "INVALID" -> Optional.of(Duration.ZERO); // Past its limit.
        default -> Optional.empty();
      };
    }
    long seconds = 0;
    long[] units = {86_400, 3_600, 60, 1};
    for (int part = 0; part < units.length; part++) {
      String count = time.group(part + 1);
      seconds += count == null ? 0 : units[part] * Long.parseLong(count);
    }
    return Optional.of(Duration.ofSeconds(seconds));
  }

  @Override
  public void cancel(Job job) throws IOException {
    // With the name, since a controller that has lost its state gives old ids out again.
    List<String> command = new ArrayList<>(List.of("scancel", "--name=" + job.name()));
    // scancel can select only these states. To it, a job that is CONFIGURING runs already.
    if (Set.of("PENDING", "SUSPENDED").contains(job.state())) {
      command.add("--state=" + job.state());
    }
    command.add(job.id());
    try {
      runner.run(command, "");
    } catch (IOException e) {
      if (!ALREADY_OVER.matcher(String.valueOf(e.getMessage())).find()) {
        throw e;
      }
    }
  }
}
