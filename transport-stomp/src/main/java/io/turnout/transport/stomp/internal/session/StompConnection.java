package io.turnout.transport.stomp.internal.session;

import io.netty.buffer.ByteBuf;
import io.turnout.broker.Limit;
import io.turnout.broker.User;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Client;
import io.turnout.broker.spi.Login;
import io.turnout.codec.stomp.HeartBeats;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompDecoder;
import io.turnout.codec.stomp.StompException;
import io.turnout.codec.stomp.StompFrame;
import io.turnout.codec.stomp.StompHeader;
import io.turnout.codec.stomp.StompLimits;
import io.turnout.codec.stomp.StompVersion;
import io.turnout.engine.VirtualHost;
import io.turnout.transport.common.connection.Connection;
import io.turnout.transport.stomp.internal.frame.FrameWriter;
import io.turnout.transport.stomp.internal.frame.Headers;
import io.turnout.transport.stomp.internal.frame.Replies;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One client's socket: handles CONNECT, and passes later frames to a {@link StompSession}. */
public final class StompConnection extends Connection {
    /** CONNECT has no body, though some clients put a line end there. */
    private static final StompLimits BEFORE_LOGIN =
            new StompLimits(StompLimits.DEFAULT.maxHeaders(), LOGIN_FRAME_BYTES, 1024);

    private static final String GUEST = "guest";
    private static final long SHORTEST_BEAT_MILLIS = 100;
    private static final long SHORTEST_TIMEOUT_MILLIS = 1000;

    private final @Nullable String defaultVirtualHost;
    private final FrameWriter frames;
    private final Replies replies;
    private StompDecoder decoder = new StompDecoder(BEFORE_LOGIN);
    private @Nullable StompSession stompSession;

    public StompConnection(@Nullable String defaultVirtualHost, boolean webSocket) {
        this.defaultVirtualHost = defaultVirtualHost;
        frames = new FrameWriter(this::out, webSocket);
        replies = new Replies(frames, this::close);
    }

    @Override
    protected void decode(ByteBuf in) {
        try {
            while (!replies.isEnding() && !isLoggingIn() && !mustWait() && decoder.decode(in)) {
                if (stompSession == null) {
                    connect(decoder.frame());
                } else {
                    stompSession.handle(decoder.frame());
                }
            }
        } catch (StompException | BrokerException e) {
            fail(e);
        }
        if (replies.isEnding()) {
            in.skipBytes(in.readableBytes());
        }
    }

    /** Slices may still show the arrays that the frame has outgrown, which together are as large again. */
    @Override
    protected long heapBytes() {
        return 2L * decoder.frame().heapBytes()
                + replies.heapBytes()
                + (stompSession == null ? 0 : stompSession.heapBytes());
    }

    @Override
    protected void writeHeartbeat() {
        frames.sendHeartBeat();
    }

    @Override
    protected void onEvicted(String reason) {
        if (stompSession != null) {
            replies.failNow(reason);
        }
    }

    /** Sends the receipts that are still due, and closes, as DISCONNECT does. */
    @Override
    protected void onInputEnded() {
        if (!replies.isEnding()) {
            if (stompSession != null) {
                stompSession.stop();
            }
            replies.end();
        }
    }

    private void fail(RuntimeException fault) {
        if (stompSession != null) {
            stompSession.stop();
        }
        replies.endWithError(String.valueOf(fault.getMessage()), decoder.frame().text(StompHeader.RECEIPT));
    }

    private void connect(StompFrame frame) {
        if (frame.command() != StompCommand.CONNECT && frame.command() != StompCommand.STOMP) {
            throw new StompException("the first frame must be CONNECT, not " + frame.command());
        }
        StompVersion version = StompVersion.newestOf(frame.text(StompHeader.ACCEPT_VERSION));
        if (version == null) {
            throw new StompException("the supported versions are " + Replies.VERSIONS);
        }
        HeartBeats theirs = HeartBeats.parse(frame.text(StompHeader.HEART_BEAT));
        HeartBeats ours = new HeartBeats(SHORTEST_BEAT_MILLIS, SHORTEST_BEAT_MILLIS).agreedWith(theirs);
        logIn(loginIn(frame, version), user -> enter(user, frame, version, ours), this::fail);
    }

    /** The frame is still CONNECT, since nothing is decoded while a login waits. */
    private void enter(User user, StompFrame frame, StompVersion version, HeartBeats ours) {
        Client client = open(user, virtualHost(frame.text(StompHeader.HOST)));
        identify("STOMP " + version, Map.of());
        stompSession =
                new StompSession(client, version, frame.headers().get("client-id"), frames, replies, broker()::catchUp);

        int headBytes = Math.min(StompLimits.DEFAULT.maxHeadBytes(), broker().limit(Limit.FRAME_BYTES));
        decoder =
                new StompDecoder(new StompLimits(StompLimits.DEFAULT.maxHeaders(), headBytes, broker().maxBodyBytes()));
        decoder.version(version);
        frames.version(version);
        frames.encoder()
                .begin(StompCommand.CONNECTED)
                .header(StompHeader.SERVER, "Turnout")
                .header(StompHeader.SESSION, UUID.randomUUID().toString())
                .header(StompHeader.HEART_BEAT, ours.toString())
                .header(StompHeader.VERSION, version.toString());
        String requestId = new Headers(frame).find("request-id", "receipt");
        if (requestId != null) {
            frames.encoder().header("response-id", requestId).header(StompHeader.RECEIPT_ID, requestId);
        }
        frames.send();
        long timeout = ours.receiveMillis() == 0 ? 0 : Math.max(2 * ours.receiveMillis(), SHORTEST_TIMEOUT_MILLIS);
        startHeartbeats(ours.sendMillis(), timeout);
    }

    /** A client that names no user is who its certificate says, or else guest, who is admitted from loopback at most. */
    private Login loginIn(StompFrame frame, StompVersion version) {
        String login = Objects.requireNonNullElse(frame.text(StompHeader.LOGIN), "");
        String passcode = Objects.requireNonNullElse(frame.text(StompHeader.PASSCODE), "");
        if (version == StompVersion.V1_0 && login.startsWith(" ")) {
            // The examples of 1.0 put a space after the colon, and this frame was decoded before its version was known.
            login = login.substring(1);
            passcode = passcode.startsWith(" ") ? passcode.substring(1) : passcode;
        }
        if (!login.isEmpty()) {
            return Login.password(login, passcode);
        }
        String certified = certificateLogin();
        return certified != null ? Login.certificate(certified) : Login.password(GUEST, GUEST);
    }

    /** Many clients send the address that they dialled as {@code host}. */
    private String virtualHost(@Nullable String asked) {
        List<String> existing = broker().virtualHosts();
        if (asked != null && existing.contains(asked)) {
            return asked;
        }
        if (defaultVirtualHost != null) {
            return defaultVirtualHost;
        }
        return existing.size() == 1 ? existing.get(0) : Objects.requireNonNullElse(asked, VirtualHost.DEFAULT);
    }
}
