package io.turnout.server.demo;

import io.netty.buffer.ByteBuf;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompDecoder;
import io.turnout.codec.stomp.StompEncoder;
import io.turnout.codec.stomp.StompFrame;
import io.turnout.codec.stomp.StompHeader;
import io.turnout.codec.stomp.StompLimits;
import io.turnout.engine.Slice;
import java.io.IOException;
import java.net.InetSocketAddress;

/** Subscribes to flights over STOMP. */
final class StompClient extends SocketClient {
    private static final String TOPIC = "/topic/";

    private final StompDecoder decoder = new StompDecoder(StompLimits.DEFAULT);
    private final Slice key = new Slice();
    private final Slice contentType = new Slice();
    private final Checker checker;

    StompClient(InetSocketAddress server, Checker checker) throws IOException {
        super(server);
        this.checker = checker;
    }

    void subscribe() throws IOException {
        StompEncoder encoder = new StompEncoder();
        encoder.begin(StompCommand.CONNECT)
                .header(StompHeader.ACCEPT_VERSION, "1.2")
                .header(StompHeader.HOST, "/")
                .header(StompHeader.LOGIN, "guest")
                .header(StompHeader.PASSCODE, "guest")
                .end(out);
        awaitReply();
        encoder.begin(StompCommand.SUBSCRIBE)
                .header(StompHeader.ID, "flights")
                .header(StompHeader.DESTINATION, TOPIC + checker.pattern)
                .header(StompHeader.RECEIPT, "subscribed")
                .end(out);
        awaitReply();
        readInBackground(checker);
    }

    @Override
    void decode(ByteBuf input) {
        while (decoder.decode(input)) {
            StompFrame frame = decoder.frame();
            switch (frame.command()) {
                case MESSAGE -> {
                    frame.value(StompHeader.DESTINATION, key);
                    key.wrap(key.array(), key.offset() + TOPIC.length(), key.length() - TOPIC.length());
                    checker.accept(key, frame.value(StompHeader.CONTENT_TYPE, contentType), Slice.of(frame.body()));
                }
                case ERROR -> throw new IllegalStateException("the server said " + frame.text(StompHeader.MESSAGE));
                default -> replies++;
            }
        }
    }
}
