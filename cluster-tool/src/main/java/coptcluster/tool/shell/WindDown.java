package coptcluster.tool.shell;

import static java.util.Objects.requireNonNull;

import coptcluster.model.Action;
import coptcluster.tool.terminal.CutShort;

/**
 * How far a script goes after the cluster has cut one of its runs short. It begins no other run,
 * and goes on for as long as its {@code write} commands can only mean what it has already found.
 *
 * @param action of the run that was cut short
 */
public record WindDown(CutShort cut, Action action) {
  public boolean endsBefore(Statement statement) {
    if (statement.verb() == Verb.READ) {
      return requireNonNull(statement.kind()).isModel();
    }
    // Past a skipped 'optimize', a relaxation's solution would be written as the model's own.
    return statement.verb().runsJob() && action != Action.SOLVE;
  }
}
