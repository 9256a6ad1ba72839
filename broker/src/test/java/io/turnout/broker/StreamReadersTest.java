package io.turnout.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.Span;
import io.turnout.engine.Engine;
import io.turnout.journal.Journal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Many readers of one stream. What costs CPU is a jump of a journal cursor, so those are counted. */
class StreamReadersTest {
    private static final int EACH = 512;

    private int openCursors;
    private int mostCursors;
    private long jumps;

    @TempDir
    Path directory;

    @ParameterizedTest(name = "{0} readers, {1} apart, with prefetch {2}")
    @CsvSource({"17, 5000, 1", "17, 5000, 100", "40, 0, 10", "300, 200, 10"})
    void readersSeekOnceForManyDeliveries(int few, int apart, int prefetch) {
        int readers = Boolean.getBoolean("turnout.long") ? 10 * few : few;
        try (Rig rig = Rig.of(this::attachCounting, Rig.MEMORY)) {
            Peer peer = rig.connect().queue("s", Map.of("x-queue-type", "stream"));
            for (int i = 0; i < readers * apart + EACH; i++) {
                peer.send("s", String.valueOf(i));
                rig.until(rig.broker::hasRoom);
            }
            peer.sync();
            List<Inbox> inboxes = new ArrayList<>();
            for (int reader = readers - 1; reader >= 0; reader--) {
                inboxes.add(
                        0, peer.consume("s", Peer.from((long) reader * apart).withPrefetch(prefetch)));
            }
            for (int index = 0; index < EACH; index++) {
                for (int reader = readers - 1; reader >= 0; reader--) {
                    List<Inbox.Item> items = inboxes.get(reader).items;
                    rig.until(() -> !items.isEmpty());
                    Inbox.Item item = items.remove(0);
                    long offset = (long) reader * apart + index;
                    assertThat(item.body()).isEqualTo(String.valueOf(offset));
                    assertThat(item.headers()).containsEntry("x-stream-offset", offset);
                    peer.session.ack(item.tag(), Span.ONE);
                }
            }
            assertThat(jumps).isLessThan(readers * EACH / 16);
            assertThat(mostCursors).isLessThanOrEqualTo(16);
        }
    }

    private Journal attachCounting(Engine engine) {
        return Proxies.withEventCursors(Journal.attach(engine, directory), real -> {
            mostCursors = Math.max(mostCursors, ++openCursors);
            long[] last = {-1};
            return (proxy, method, arguments) -> {
                if (method.getName().equals("close")) {
                    openCursors--;
                } else if (method.getName().equals("read")) {
                    jumps += (long) arguments[0] == last[0] + 1 ? 0 : 1;
                    last[0] = (long) arguments[0];
                }
                return method.invoke(real, arguments);
            };
        });
    }
}
