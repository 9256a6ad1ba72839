package io.turnout.benchmarks.load;

import io.turnout.benchmarks.load.Load.Mode;
import java.io.IOException;
import java.util.List;

/** A connection that speaks core NATS. */
final class NatsLink extends Link {
    NatsLink(Pump pump, Load load, int port) throws IOException {
        super(pump, load, port);
    }

    @Override
    void handshake() throws IOException {
        call(Bytes.of("CONNECT {\"verbose\":false,\"pedantic\":false}\r\nPING\r\n"));
    }

    @Override
    void subscribe(List<String> patterns, Mode mode) throws IOException {
        if (mode != Mode.TRANSIENT) {
            throw new IllegalArgumentException("NATS has no acknowledgements without JetStream");
        }
        for (int i = 0; i < patterns.size(); i++) {
            send(Bytes.of("SUB " + patterns.get(i).replace('#', '>') + " " + i + "\r\n")
                    .toArray());
        }
        call(Bytes.of("PING\r\n"));
    }

    @Override
    Template template(String routingKey, byte[] body) {
        Bytes head = Bytes.of("PUB " + routingKey + " " + body.length + "\r\n");
        return new Template(new Bytes().raw(head).raw(body).raw(Bytes.of("\r\n")), head.size());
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
            deliver(in.getLong(body), load.size());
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
