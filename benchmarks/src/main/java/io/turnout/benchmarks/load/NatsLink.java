package io.turnout.benchmarks.load;

import io.turnout.benchmarks.load.Load.Mode;
import java.io.IOException;

/** A connection that speaks core NATS. */
final class NatsLink extends Link {
    private final int sizeField = (" " + load.size() + "\r\n").length();

    NatsLink(Pump pump, Load load, Address address) throws IOException {
        super(pump, load, address);
    }

    @Override
    void handshake() throws IOException {
        call(Bytes.of("CONNECT {\"verbose\":false,\"pedantic\":false}\r\nPING\r\n"));
    }

    @Override
    void subscribe(int number) {
        if (load.mode() != Mode.TRANSIENT) {
            throw new IllegalArgumentException("NATS has no acknowledgements without JetStream");
        }
        subscribe(PATTERN.replace('#', '>'), number);
    }

    @Override
    void bindIdle(int number) {
        subscribe(idlePattern(number), number);
    }

    private void subscribe(String subject, int id) {
        request(Bytes.of("SUB " + subject + " " + id + "\r\nPING\r\n"));
    }

    @Override
    Template template(String routingKey, int priority, Bytes body) {
        return new Template(Bytes.of("PUB " + routingKey + " " + body.size() + "\r\n")
                .raw(body)
                .raw(Bytes.of("\r\n")));
    }

    @Override
    int parse(int start, int limit) throws IOException {
        int body = lineEnd(start, limit) + 1;
        if (body == 0) {
            return INCOMPLETE;
        }
        if (in.get(start) == 'M') { // MSG
            int end = body + load.size();
            if (end + 2 > limit) {
                return INCOMPLETE;
            }
            if (in.get(end) != '\r') {
                throw new IOException("MSG body has the wrong length");
            }
            int idEnd = body - sizeField;
            int id = idEnd - 1;
            while (in.get(id - 1) != ' ') {
                id--;
            }
            inbox.deliver(numberAt(id, idEnd), stampAt(body), load.size());
            return end + 2;
        }
        String line = text(start, body).strip();
        if (line.equals("PING")) {
            send(Bytes.of("PONG\r\n").toArray());
        } else if (line.equals("PONG")) {
            replies++;
        } else if (!line.startsWith("INFO")) {
            throw new IOException(line);
        }
        return body;
    }

    @Override
    void leave() {}
}
