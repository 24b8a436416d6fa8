package coptcluster.batch;

import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Wire;
import java.util.Locale;
import java.util.stream.Stream;

/** What a batch job does with its model, as users name it. */
public enum BatchAction {
  SOLVE(Action.SOLVE, Wire.JobAction.JOB_ACTION_SOLVE),
  IIS(Action.FIND_CONFLICT, Wire.JobAction.JOB_ACTION_FIND_CONFLICT),
  RELAX(Action.FIND_RELAXATION, Wire.JobAction.JOB_ACTION_FIND_RELAXATION),
  TUNE(Action.TUNE, Wire.JobAction.JOB_ACTION_TUNE);

  private final Action action;
  private final Wire.JobAction wire;

  BatchAction(Action action, Wire.JobAction wire) {
    this.action = action;
    this.wire = wire;
  }

  /** The solve of a MIP's LP relaxation is a solve too. */
  public static BatchAction of(Wire.JobAction wire) {
    return Stream.of(values()).filter(each -> each.wire == wire).findFirst().orElse(SOLVE);
  }

  public static BatchAction parse(String typed) {
    return Stream.of(values())
        .filter(each -> each.name().equalsIgnoreCase(typed))
        .findFirst()
        .orElseThrow(
            () ->
                new Refusal(
                    ErrorCode.INVALID,
                    "the action is solve, iis, relax or tune, not '" + typed + "'"));
  }

  public Action action() {
    return action;
  }

  public Wire.JobAction toWire() {
    return wire;
  }

  public boolean explains() {
    return action.explains();
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
