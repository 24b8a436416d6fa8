package coptcluster.server.network;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Scram;
import coptcluster.protocol.Wire;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/**
 * Serves a client that logged in with a personal key, but starts nothing new once the key is gone.
 */
final class KeyHolderConversation implements Conversation {
  private static final Set<Wire.Frame.BodyCase> NEW_REQUESTS =
      EnumSet.of(
          Wire.Frame.BodyCase.OPEN_SESSION,
          Wire.Frame.BodyCase.ATTACH,
          Wire.Frame.BodyCase.SUBMIT,
          Wire.Frame.BodyCase.ASK_JOBS,
          Wire.Frame.BodyCase.LIST_JOBS,
          Wire.Frame.BodyCase.READ_LOG,
          Wire.Frame.BodyCase.FETCH_SOLUTION);

  private final Conversation inner;
  private final Gate gate;
  private final Caller caller;
  private final Map<Wire.Secret, Scram.Verifier> proved;

  KeyHolderConversation(
      Conversation inner, Gate gate, Caller caller, Map<Wire.Secret, Scram.Verifier> proved) {
    this.inner = inner;
    this.gate = gate;
    this.caller = caller;
    this.proved = proved;
  }

  @Override
  public void onFrame(Wire.Frame frame) {
    if (NEW_REQUESTS.contains(frame.getBodyCase())
        && !gate.admit(caller, proved.keySet()).equals(proved)) {
      throw new Refusal(
          ErrorCode.LOGIN_FAILED,
          "the personal key of "
              + caller.user()
              + " has been replaced; ask the administrator for the new one");
    }
    inner.onFrame(frame);
  }

  @Override
  public void onWritable() {
    inner.onWritable();
  }

  @Override
  public void onClosed(Disconnect how) {
    inner.onClosed(how);
  }
}
