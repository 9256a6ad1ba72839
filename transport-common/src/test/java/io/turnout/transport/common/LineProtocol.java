package io.turnout.transport.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.Login;
import io.turnout.broker.spi.Receiver;
import io.turnout.broker.spi.Session;
import io.turnout.broker.spi.SessionListener;
import io.turnout.engine.Slice;
import io.turnout.transport.common.connection.Connection;
import java.util.Map;

/** The least that a protocol can be: a command on each line, and lines in reply. */
final class LineProtocol implements Protocol {
    static final String NAME = "lines";
    private static final int FRAME_BYTES = 128 * 1024;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Connection newConnection() {
        return new Lines();
    }

    private static final class Lines extends Connection implements SessionListener, Receiver {
        private Session session;
        private boolean fragile;

        @Override
        protected void decode(ByteBuf in) {
            for (int length = in.bytesBefore((byte) '\n');
                    length >= 0 && !isClosing();
                    length = in.bytesBefore((byte) '\n')) {
                String[] words = in.readCharSequence(length, UTF_8).toString().split(" ", -1);
                in.skipBytes(1);
                run(words);
            }
        }

        private void run(String[] words) {
            switch (words[0]) {
                case "login" ->
                    logIn(
                            Login.password("guest", "guest"),
                            user -> session = open(user, "/").openSession(this),
                            refusal -> say("refused"));
                case "beat" -> startHeartbeats(Long.parseLong(words[1]), Long.parseLong(words[2]));
                case "declare" -> session.topology().declareQueue(words[1], false, false, false, Map.of());
                case "consume" -> session.consume(words[1], ConsumerOptions.of(true, false, Map.of()), this);
                case "publish" -> publish(words[1], words[2].getBytes(UTF_8));
                case "sync" -> session.confirmPoint();
                case "fragile" -> fragile = true;
                case "echo" -> say(words[1]);
                case "bye" -> {
                    say("bye");
                    close();
                    say("never sent");
                }
                default -> throw new IllegalStateException("as this test intends");
            }
        }

        private void publish(String queue, byte[] body) {
            session.claim(new Slice(), Slice.of(queue), new Slice(), body.length, 0)
                    .putBytes(0, body, 0, body.length);
            session.publish();
        }

        private void say(String line) {
            byte[] bytes = (line + "\n").getBytes(UTF_8);
            for (int at = 0; at < bytes.length; at += FRAME_BYTES) {
                int length = Math.min(FRAME_BYTES, bytes.length - at);
                out(length).writeBytes(bytes, at, length);
            }
        }

        @Override
        protected void writeHeartbeat() {
            say("beat");
        }

        @Override
        protected void onEvicted(String reason) {
            say("shutdown");
        }

        @Override
        protected void onBlocked(String reason) {
            say("blocked: " + reason);
        }

        @Override
        protected void onUnblocked() {
            if (fragile) {
                throw new IllegalStateException("as this test intends");
            }
            say("unblocked");
        }

        @Override
        public void onDelivery(Delivery delivery) {
            say(delivery.body().toString());
        }

        @Override
        public void onConfirmed(long upTo) {
            say("synced");
        }

        @Override
        public void onRefused(long number) {}

        @Override
        public void onReturned(Delivery message) {}

        @Override
        public void onCancelled() {}
    }
}
