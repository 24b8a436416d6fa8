package coptcluster.server.network;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;

/**
 * Whose a job is. A name alone proves nothing, since any client can claim it.
 *
 * @param hasPersonalKey whether a personal key proved the name, which then decides alone
 * @param fingerprint stands for the secret of the client that made the job; or is {@link
 *     #NO_SECRET} or {@link #BY_NAME}
 */
public record Owner(String user, boolean hasPersonalKey, String fingerprint) {
  /** The job's client had no secret, so only its id leads to it. */
  public static final String NO_SECRET = "none";

  /** Release 0.1.0 stored the job. Its id can be guessed, and the name is all that is known. */
  public static final String BY_NAME = "";

  /** Whether the job may appear, with its id, in the caller's lists. */
  public boolean isListedFor(Caller caller) {
    if (hasPersonalKey || fingerprint.equals(BY_NAME)) {
      return user.equals(caller.user()) && (caller.proven() || !hasPersonalKey);
    }
    return caller.provenFingerprint().filter(fingerprint::equals).isPresent();
  }

  /** Whether a caller who knows the job's whole id may wait for it and read it. */
  public boolean letsRead(Caller caller) {
    return isListedFor(caller) || !(hasPersonalKey || fingerprint.equals(BY_NAME));
  }

  /** Whether a caller who knows the job's whole id may cancel, rerun or delete it. */
  public boolean letsChange(Caller caller) {
    return isListedFor(caller)
        || (!hasPersonalKey && fingerprint.equals(NO_SECRET) && user.equals(caller.user()));
  }

  /** The answer to one who may read a job and tries to change it. */
  public static Refusal notYours(String jobId) {
    return new Refusal(
        ErrorCode.FORBIDDEN,
        "job "
            + jobId
            + " was made by another client, so you can read it but not stop, rerun or delete it; do that from the account and machine that made it, or ask the administrator");
  }
}
