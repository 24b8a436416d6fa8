package coptcluster.server.network;

import static java.util.concurrent.TimeUnit.SECONDS;

import coptcluster.protocol.DeflatedFrames;
import coptcluster.protocol.Protocol;
import io.netty.channel.Channel;
import io.netty.channel.ChannelPipeline;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** Gives a connection that has logged in what it needs for compressed frames. */
final class Compression {
  /** The cores are the solvers'. Each connection has at most one frame queued for these threads. */
  private static final int THREADS = 2;

  private static final long IDLE_SECONDS = 10;
  private static final Executor COMPRESSORS = compressors();

  private Compression() {}

  private static Executor compressors() {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            IDLE_SECONDS,
            SECONDS,
            new LinkedBlockingQueue<>(),
            new DefaultThreadFactory("compress", true));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  /** Whether the other side, which has named these capabilities, can inflate and is elsewhere. */
  static boolean suits(Channel channel, Set<String> capabilities) {
    return capabilities.contains(Protocol.DEFLATE)
        && channel.localAddress() instanceof InetSocketAddress near
        && channel.remoteAddress() instanceof InetSocketAddress far
        && !DeflatedFrames.isLoopback(near.getAddress(), far.getAddress());
  }

  static void install(ChannelPipeline pipeline) {
    pipeline.get(FrameCodec.class).allowDeflatedFrames();
    String codec = pipeline.context(FrameCodec.class).name();
    pipeline.addAfter(codec, "inflater", new FrameInflater());
    pipeline.addAfter(codec, "deflater", new FrameDeflater(COMPRESSORS, System::nanoTime));
  }
}
