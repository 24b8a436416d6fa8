package coptcluster.tool.cmd;

import coptcluster.model.Parameters;
import coptcluster.model.format.ParameterFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that give a solve its parameters. */
final class ParameterOptions {
  @Option(names = "--set", paramLabel = "Name=Value", description = "Set a solver parameter.")
  List<String> assignments = new ArrayList<>();

  @Option(
      names = "--par",
      paramLabel = "FILE",
      description = "Read solver parameters from this file, as 'tune' writes it. --set wins.")
  @Nullable Path file;

  Parameters parameters() {
    Parameters all = file == null ? Parameters.NONE : ParameterFiles.read(file);
    for (Map.Entry<String, Double> set :
        ParameterAssignments.parse(assignments).asMap().entrySet()) {
      all = all.with(set.getKey(), set.getValue());
    }
    return all;
  }
}
