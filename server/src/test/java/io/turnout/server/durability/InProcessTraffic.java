package io.turnout.server.durability;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.stream.Stream;

/** Has the {@link InProcessPublisher} fill a durable queue, which is read only in the server's next life. */
final class InProcessTraffic extends Traffic {
    private static final String QUEUE = "in-process";
    private static final int WINDOW = 5;

    InProcessTraffic() {
        super(QUEUE);
    }

    @Override
    void run(Served server, Load load) throws Exception {
        Channel channel = server.connect().createChannel();
        channel.queueDeclare(QUEUE, true, false, false, null);
        series.readBacklog(channel, QUEUE);
        String line = server.program().awaitLine(InProcessPublisher.ANNOUNCEMENT);
        int port = Integer.parseInt(line.substring(InProcessPublisher.ANNOUNCEMENT.length()));
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            DataOutputStream out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
            while (!load.isStopping()) {
                List<Long> window = dictate(out);
                if (socket.getInputStream().read() < 0) {
                    return;
                }
                window.forEach(series::onConfirmed);
            }
        }
    }

    private List<Long> dictate(DataOutputStream out) throws IOException {
        List<Long> window = Stream.generate(series::take).limit(WINDOW).toList();
        for (long number : window) {
            out.writeUTF(QUEUE);
            out.writeUTF(new String(series.body(number), UTF_8));
        }
        out.writeUTF(InProcessPublisher.AWAIT_SYNCED);
        out.flush();
        return window;
    }

    @Override
    int progress() {
        return series.confirmed();
    }

    @Override
    void finish(Served server) throws Exception {
        try (Connection connection = server.connect()) {
            series.readBacklog(connection.createChannel(), QUEUE);
        }
    }
}
