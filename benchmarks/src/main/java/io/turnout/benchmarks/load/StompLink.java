package io.turnout.benchmarks.load;

import io.turnout.benchmarks.load.Load.Mode;
import java.io.IOException;
import java.util.List;

/** A connection that speaks STOMP 1.2, which leaves durability and prefetch to each broker: all the usual spellings are sent. */
final class StompLink extends Link {
    private static final long MESSAGE = 0x4D455353414745L; // "MESSAGE"
    private static final int ACK_HEADER = 0x61636B3A; // "ack:"
    private static final byte[] ACK_START = Bytes.of("ACK\nid:").toArray();
    private static final byte[] FRAME_END = Bytes.of("\n\n\0").toArray();

    private boolean activeMqClassic;

    StompLink(Pump pump, Load load, int port) throws IOException {
        super(pump, load, port);
    }

    @Override
    void handshake() throws IOException {
        call(frame(
                "CONNECT",
                "accept-version:1.2",
                "host:/",
                "login:guest",
                "passcode:guest",
                "heart-beat:0,0",
                "client-id:" + name));
    }

    @Override
    void subscribe(List<String> patterns, Mode mode) throws IOException {
        subscription = mode;
        for (int i = 0; i < patterns.size(); i++) {
            String headers = "id:" + name + "-" + i + "\ndestination:/topic/"
                    + (activeMqClassic ? patterns.get(i).replace('#', '>') : patterns.get(i));
            if (mode == Mode.TRANSIENT) {
                headers += "\nack:auto";
            } else {
                headers += "\nack:client-individual\nprefetch-count:" + load.prefetch()
                        + "\nactivemq.prefetchSize:" + load.prefetch()
                        + "\nconsumer-window-size:" + load.prefetch() * (load.size() + 512L);
            }
            if (mode == Mode.DURABLE) {
                headers += "\n" + durableHeaders();
            }
            call(frame("SUBSCRIBE", headers, "receipt:r"));
        }
    }

    private String durableHeaders() {
        return "durable:true\nauto-delete:false\ndurable-subscription-name:" + name + "\nactivemq.subscriptionName:"
                + name;
    }

    @Override
    Template template(String routingKey, byte[] body) {
        String head = "SEND\ndestination:/topic/" + routingKey + "\ncontent-length:" + body.length + "\n";
        if (load.mode() != Mode.DURABLE) {
            head += "\n";
            return new Template(Bytes.of(head).raw(body).u8(0), head.length());
        }
        head += "persistent:true\nreceipt:";
        int receiptOffset = head.length();
        head += "x".repeat(Stamp.BYTES) + "\n\n";
        return new Template(Bytes.of(head).raw(body).u8(0), receiptOffset, head.length());
    }

    @Override
    int parse(int start, int limit) throws IOException {
        if (in.get(start) == '\n' || in.get(start) == '\r') {
            return start + 1;
        }
        int ackFrom = -1;
        int ackTo = -1;
        int at = start;
        for (boolean blank = false; !blank; ) {
            int lineFeed = lineEnd(at, limit);
            if (lineFeed < 0) {
                return INCOMPLETE;
            }
            int end = in.get(lineFeed - 1) == '\r' ? lineFeed - 1 : lineFeed;
            if (ackFrom < 0 && end - at > 4 && in.getInt(at) == ACK_HEADER) {
                ackFrom = at + 4;
                ackTo = end;
            }
            blank = end == at;
            at = lineFeed + 1;
        }
        if (at - start < 8 || in.getLong(start) >>> 8 != MESSAGE) {
            return onOtherFrame(start, at, limit);
        }
        int end = at + load.size();
        if (end >= limit) {
            return INCOMPLETE;
        }
        if (in.get(end) != 0) {
            throw new IOException("MESSAGE body has the wrong length");
        }
        deliver(in.getLong(at), load.size());
        if (subscription != Mode.TRANSIENT) {
            acknowledge(ackFrom, ackTo);
        }
        return end + 1;
    }

    private void acknowledge(int from, int to) throws IOException {
        if (from < 0) {
            throw new IOException("MESSAGE has no ack header");
        }
        int length = to - from;
        reserve(ACK_START.length + length + FRAME_END.length).put(ACK_START);
        out.put(out.position(), in, from, length)
                .position(out.position() + length)
                .put(FRAME_END);
    }

    private int onOtherFrame(int start, int body, int limit) throws IOException {
        int end = body;
        while (end < limit && in.get(end) != 0) {
            end++;
        }
        if (end == limit) {
            return INCOMPLETE;
        }
        switch (in.get(start)) {
            case 'C' -> activeMqClassic = text(start, body).contains("server:ActiveMQ/"); // CONNECTED
            case 'R' -> confirmed++; // RECEIPT; a publisher asks for none but its messages'
            default -> throw new IOException(text(start, Math.min(end, start + 400)));
        }
        replies++;
        return end + 1;
    }

    @Override
    void leave() throws IOException {
        if (subscription == Mode.DURABLE) {
            String id = "id:" + name + "-0";
            if (activeMqClassic) { // it removes a durable subscription only once that is inactive
                call(frame("UNSUBSCRIBE", id, "receipt:r"));
            }
            call(frame("UNSUBSCRIBE", id, durableHeaders(), "receipt:r"));
        }
        call(frame("DISCONNECT", "receipt:r"));
    }

    private static Bytes frame(String... lines) {
        return Bytes.of(String.join("\n", lines) + "\n\n\0");
    }
}
