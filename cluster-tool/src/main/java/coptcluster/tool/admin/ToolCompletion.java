package coptcluster.tool.admin;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** The script that completes the tool's options, commands and their words, in bash and zsh. */
final class ToolCompletion {
  private static final Pattern CHOICES = Pattern.compile("<([a-z]+(?:\\|[a-z]+)+)>");
  private static final Pattern SWITCH = Pattern.compile("--[a-z-]+");
  private static final Pattern KEY = Pattern.compile("[a-z]+=");

  /** A value follows its key with no blank between them. */
  private static final String KEEP_TO_KEYS =
      """
      function _complete_copt_clstool_keys() {
        _complete_copt_clstool
        if [[ -n $BASH_VERSION && ${COMPREPLY[0]} == *= ]]; then compopt -o nospace; fi
      }
      complete -F _complete_copt_clstool_keys -o default copt_clstool
      """;

  private ToolCompletion() {}

  static String script(Object options) {
    CommandSpec tool = CommandSpec.forAnnotatedObject(options);
    for (String usage : ToolCommands.USAGES) {
      CommandSpec command = CommandSpec.create();
      Matcher choices = CHOICES.matcher(usage);
      List<String> keys = KEY.matcher(usage).results().map(MatchResult::group).toList();
      if (choices.find()) {
        command.addPositional(words("0", List.of(choices.group(1).split("\\|", -1))));
      } else if (!keys.isEmpty()) {
        command.addPositional(words("0..*", keys));
      }
      SWITCH
          .matcher(usage)
          .results()
          .forEach(found -> command.addOption(OptionSpec.builder(found.group()).build()));
      tool.addSubcommand(usage.split(" ", 2)[0], command);
    }
    return AutoComplete.bash(tool.name(), new CommandLine(tool)) + KEEP_TO_KEYS;
  }

  private static PositionalParamSpec words(String places, List<String> candidates) {
    return PositionalParamSpec.builder()
        .index(places)
        .type(String.class)
        .completionCandidates(candidates)
        .build();
  }
}
