package coptcluster.server.command;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.network.Conversation;
import coptcluster.server.network.Disconnect;
import coptcluster.server.network.Peer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves one connection in the tool's role, one command at a time. */
public final class ToolConversation implements Conversation {
  private static final Logger LOG = LoggerFactory.getLogger(ToolConversation.class);
  private static final int CHUNK_CHARS = 1 << 16;
  private static final int MAX_COMMAND_BYTES = 1 << 14;

  private final Peer peer;
  private final Commands commands;
  private final Executor blocking;
  private final Queue<Wire.Frame> unsent = new ArrayDeque<>();
  private boolean busy;

  public ToolConversation(Peer peer, Commands commands, Executor blocking) {
    this.peer = peer;
    this.commands = commands;
    this.blocking = blocking;
  }

  @Override
  public void onFrame(Wire.Frame frame) {
    if (!frame.hasCommand()) {
      throw new Refusal(ErrorCode.FORBIDDEN, "a tool may not send " + frame.getBodyCase());
    } else if (busy || !unsent.isEmpty()) {
      throw new Refusal(ErrorCode.PROTOCOL, "a connection runs one command at a time");
    } else if (frame.getSerializedSize() > MAX_COMMAND_BYTES) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED, "a command is over " + MAX_COMMAND_BYTES + " bytes");
    }
    busy = true;
    blocking.execute(
        () -> {
          List<Wire.Frame> answers = answer(frame.getRequestId(), frame.getCommand());
          peer.execute(
              () -> {
                busy = false;
                unsent.addAll(answers);
                onWritable();
              });
        });
  }

  private List<Wire.Frame> answer(long id, Wire.Command command) {
    try {
      Reply reply =
          commands.run(
              new Invocation(
                  peer.caller(),
                  command.getName().toLowerCase(Locale.ROOT),
                  command.getArgumentsList()));
      String text =
          (command.getJson() ? Json.write(reply.facts()) : String.join("\n", reply.lines())) + "\n";
      List<Wire.Frame> frames = new ArrayList<>();
      for (int start = 0, end; start < text.length(); start = end) {
        end = Math.min(text.length(), start + CHUNK_CHARS);
        end += Character.isHighSurrogate(text.charAt(end - 1)) ? 1 : 0;
        frames.add(
            Messages.frame(id)
                .setCommandOutput(
                    Wire.CommandOutput.newBuilder().setText(text.substring(start, end)))
                .build());
      }
      frames.add(Messages.done(id));
      return frames;
    } catch (Refusal refusal) {
      return List.of(Messages.failure(id, refusal));
    } catch (RuntimeException e) {
      LOG.error("internal error in command {}: {}", command.getName(), e.toString(), e);
      return List.of(
          Messages.failure(
              id, new Refusal(ErrorCode.INTERNAL, "internal error; see the server's log")));
    }
  }

  @Override
  public void onWritable() {
    while (!unsent.isEmpty() && peer.isWritable()) {
      peer.write(unsent.remove());
    }
    peer.flush();
  }

  @Override
  public void onClosed(Disconnect how) {
    unsent.clear();
  }
}
