package coptcluster.server.network;

/** How a connection ended, which hints at whether the other side will be back. */
public enum Disconnect {
  /** One side closed it in good order. */
  CLOSED,
  /** A read or a write failed: a gateway cut the link, or the other side died with unread input. */
  RESET,
  /** Nothing was heard for too long, as when a laptop sleeps. */
  SILENT
}
