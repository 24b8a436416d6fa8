package coptcluster.link;

/** What a session has cost on the network so far, heartbeats apart. */
public record Traffic(long roundTrips, long bytesSent) {
  public static final Traffic NONE = new Traffic(0, 0);

  public Traffic plus(Traffic other) {
    return new Traffic(roundTrips + other.roundTrips, bytesSent + other.bytesSent);
  }
}
