package io.turnout.broker.internal.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.MemoryBudget;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UnsettledTest {
    private static final int BURST = 20_000;

    @Test
    void arraysThatBurstsHaveLeftAreKeptOnlyAsFarAsTheAccountHasRoom() {
        MemoryBudget.Account spares = new MemoryBudget(64 << 20, 64 << 20, 16 << 20, 1 << 20).spares;
        List<Unsettled> channels =
                Stream.generate(() -> new Unsettled(0, spares)).limit(20).toList();
        for (Unsettled channel : channels) {
            for (long tag = 1; tag <= BURST; tag++) {
                channel.add(tag, -tag, 0, 0);
            }
            for (long tag = 2; tag <= BURST; tag++) {
                channel.remove(channel.find(tag));
                channel.trim();
            }
            assertThat(channel.place(channel.find(1))).isEqualTo(-1);
        }

        assertThat(spares.usedBytes()).isBetween(spares.limitBytes() / 2, spares.limitBytes());
        assertThat(channels.get(0).end()).isEqualTo(BURST);
        assertThat(channels.get(19).end()).isLessThan(BURST / 4);
        channels.forEach(Unsettled::close);
        assertThat(spares.usedBytes()).isZero();
    }
}
