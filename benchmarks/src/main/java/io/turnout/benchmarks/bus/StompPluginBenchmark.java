package io.turnout.benchmarks.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.turnout.benchmarks.Row;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompDecoder;
import io.turnout.codec.stomp.StompEncoder;
import io.turnout.codec.stomp.StompHeader;
import io.turnout.codec.stomp.StompLimits;
import io.turnout.engine.Slice;
import io.turnout.transport.stomp.Stomp;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;

/** The stomp plugin, beside its codec on plain sockets: the same frames, written a batch at a time and read in place. */
@Row(name = "Plugin, stomp", params = "shape=SMALL", target = 0.9, allocates = true)
@Row(name = "Plugin, stomp, 16 KiB", params = "shape=LARGE", target = 0.9, allocates = true)
@Row(name = "Plugin, stomp, one in flight", params = "shape=ONE_AT_A_TIME", allocates = true)
public class StompPluginBenchmark extends PluginBenchmark {
    private static final int BUFFER_BYTES = 128 * 1024;

    @Benchmark
    public void turnout() throws Exception {
        traffic.sendBatch(unused -> throughPlugin("stomp://guest:guest@127.0.0.1:" + serve(Stomp.protocol())));
    }

    @Benchmark
    public void bare() throws Exception {
        traffic.sendBatch(unused -> {
            int port = serve(Stomp.protocol());
            Client subscriber = traffic.own(new Client(port));
            subscriber.write("SUBSCRIBE\nid:1\nreceipt:1\nack:client\nprefetch-count:" + PREFETCH
                    + "\ndestination:/topic/" + Traffic.PATTERN);
            subscriber.read();
            new Thread(subscriber::count).start();
            Client publisher = traffic.own(new Client(port));
            StompEncoder encoder = new StompEncoder();
            ByteBuf out = Unpooled.buffer();
            Slice body = Slice.of(traffic.body);
            String[] topics =
                    Stream.of(Traffic.KEYS).map(key -> "/topic/" + key).toArray(String[]::new);
            return new Traffic.Sender() {
                @Override
                public void send(int key) throws IOException {
                    encoder.begin(StompCommand.SEND)
                            .header(StompHeader.DESTINATION, topics[key])
                            .end(out, body);
                    if (out.readableBytes() >= BUFFER_BYTES) {
                        flush();
                    }
                }

                @Override
                public void flush() throws IOException {
                    out.readBytes(publisher.socket.getOutputStream(), out.readableBytes())
                            .clear();
                }
            };
        });
    }

    private final class Client implements AutoCloseable {
        private final Socket socket;
        private final StompDecoder decoder = new StompDecoder(StompLimits.DEFAULT);
        private final ByteBuf in = Unpooled.buffer(BUFFER_BYTES);

        Client(int port) throws IOException {
            socket = new Socket(InetAddress.getLoopbackAddress(), port);
            socket.setTcpNoDelay(true);
            write("CONNECT\naccept-version:1.2\nhost:/\nlogin:guest\npasscode:guest");
            read();
        }

        void write(String head) throws IOException {
            socket.getOutputStream().write((head + "\n\n\0").getBytes(UTF_8));
        }

        void read() throws IOException {
            while (!decoder.decode(in)) {
                if (in.discardSomeReadBytes().writeBytes(socket.getInputStream(), 64 * 1024) < 0) {
                    throw new EOFException();
                }
            }
        }

        void count() {
            try {
                for (long count = 1; ; count++) {
                    read();
                    if (count % (PREFETCH / 4) == 0) {
                        write("ACK\nid:" + decoder.frame().text(StompHeader.ACK));
                    }
                    traffic.onReceived();
                }
            } catch (IOException e) {
                if (!socket.isClosed()) {
                    throw new UncheckedIOException(e);
                }
            }
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
