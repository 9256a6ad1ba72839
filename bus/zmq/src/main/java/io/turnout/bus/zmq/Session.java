package io.turnout.bus.zmq;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Joins an admitted connection's frames into messages for the switchboard. The router's thread alone uses it. */
final class Session extends ChannelInboundHandlerAdapter implements Framing.Receiver {
    /** A PING's name and time to live come before what its PONG repeats. */
    private static final int PING_CONTEXT_AT = 7;

    private final Switchboard switchboard;
    private final Peer peer;
    private List<byte[]> frames = new ArrayList<>();
    private int bytes;

    Session(Switchboard switchboard, Peer peer) {
        this.switchboard = switchboard;
        this.peer = peer;
    }

    @Override
    public void onFrame(int flags, byte[] data) throws ProtocolException {
        if ((flags & Zmtp.COMMAND) != 0) {
            onCommand(data);
            return;
        }
        bytes += Frames.size(data);
        if (bytes > Frames.MAX_MESSAGE_BYTES) {
            throw new ProtocolException("a message is over the limit of " + Frames.MAX_MESSAGE_BYTES + " bytes");
        }
        frames.add(data);
        if ((flags & Zmtp.MORE) == 0) {
            byte[][] message = frames.toArray(new byte[0][]);
            frames = new ArrayList<>();
            bytes = 0;
            switchboard.route(peer, message);
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (peer.wire.hasRoom()) {
            context.executor().execute(peer.outbox::catchUp); // not now, which may be in the middle of a message
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        context.fireChannelInactive();
        switchboard.drop(peer);
    }

    private void onCommand(byte[] command) {
        if (Zmtp.is("PING", command) && command.length >= PING_CONTEXT_AT && peer.wire.hasRoom()) {
            peer.wire.write(
                    Zmtp.COMMAND, Zmtp.command("PONG", Arrays.copyOfRange(command, PING_CONTEXT_AT, command.length)));
        }
    }
}
