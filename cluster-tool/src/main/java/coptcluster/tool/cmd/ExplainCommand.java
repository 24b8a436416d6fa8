package coptcluster.tool.cmd;

import coptcluster.batch.BatchAction;
import coptcluster.batch.BatchClient;
import coptcluster.batch.BatchIds;
import coptcluster.batch.BatchReport;
import coptcluster.batch.ExplanationReport;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.settings.Notice;
import coptcluster.settings.Text;
import coptcluster.tool.terminal.ClusterOption;
import coptcluster.tool.terminal.CutShort;
import coptcluster.tool.terminal.ResultPrinter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code copt_cmd explain}. */
@Command(
    name = "explain",
    sortOptions = false,
    footer = CutShort.EXIT_CODES_HELP,
    description = {
      "List the constraints and bounds of a batch job's model that cannot all hold.",
      "The search is a batch job of its own. Ctrl-C leaves it running."
    })
final class ExplainCommand implements Callable<Integer> {
  @CommandLine.Parameters(paramLabel = "ID", description = "The job's id, as submit printed it.")
  String jobId = "";

  @Option(
      names = "--relax",
      description = "List the least change of bounds that makes the model feasible instead.")
  boolean relax;

  @Option(names = "--json", description = "Print the explanation as JSON.")
  boolean json;

  @Mixin ClusterOption cluster = new ClusterOption();

  @Override
  public Integer call() {
    BatchClient client = cluster.client();
    String id = explainingJob(client);
    Wire.BatchJob ended = client.ask(Wire.JobVerb.JOB_VERB_WAIT, id);
    if (ended.hasFailure()) {
      throw Messages.fromWire(ended.getFailure());
    }
    BatchClient.Fetched fetched = client.fetchExplanation(id);
    if (json) {
      Map<String, @Nullable Object> fields = BatchReport.fields(fetched.job());
      fields.putAll(ExplanationReport.fields(fetched.job(), fetched.culprits()));
      ResultPrinter.printJson(fields, System.out);
    } else {
      ExplanationText.lines(fetched.job(), fetched.culprits())
          .forEach(line -> System.out.println(Text.printable(line)));
      fetched
          .job()
          .getSummary()
          .getWarningsList()
          .forEach(warning -> System.err.println(Notice.warning(warning)));
    }
    return BatchOutput.exitCode(List.of(fetched.job()));
  }

  /** The job that was named, if that is itself such a search. */
  private String explainingJob(BatchClient client) {
    String named = BatchIds.clean(jobId);
    BatchAction own = BatchReport.action(client.ask(Wire.JobVerb.JOB_VERB_STATUS, named));
    if (own == BatchAction.RELAX || (own == BatchAction.IIS && !relax)) {
      return named;
    }
    String id = client.explain(named, relax ? BatchAction.RELAX : BatchAction.IIS);
    System.err.println(Notice.info("job " + id + " explains " + named));
    return id;
  }
}
