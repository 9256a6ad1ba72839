package io.turnout.transport.common.internal.login;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.transport.common.internal.login.FailedLogins.Source;
import java.net.InetSocketAddress;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** The addresses are only compared, never dialled. */
class FailedLoginsTest {
    private final FailedLogins failures = new FailedLogins();
    private long now = Long.MAX_VALUE - SECONDS.toNanos(5); // System.nanoTime may wrap

    @Test
    void oneNameGetsTwoGuessesASecondEvenWhileItsOwnerLogsIn() {
        assertThat(guessesInAMinute(turn -> {
                    failures.onAdmitted(source("192.0.2.1", "ann"));
                    return source("192.0.2.1", "ann");
                }))
                .isBetween(120, 125);
    }

    @Test
    void anAddressGetsTwentyGuessesASecondOverAllNames() {
        assertThat(guessesInAMinute(turn -> source("192.0.2.1", "user" + turn))).isBetween(1200, 1241);
    }

    @Test
    void anIpv6NetworkIsOneAddress() {
        assertThat(guessesInAMinute(turn -> source("2001:db8::" + Integer.toHexString(turn), "ann")))
                .isBetween(120, 125);
    }

    @Test
    void aGuesserDelaysNoOtherAddressNorAnyoneKnownAtItsOwn() {
        failures.onAdmitted(source("192.0.2.1", "bob"));
        guessesInAMinute(turn -> source("192.0.2.1", turn % 2 == 0 ? "ann" : "user" + turn));
        assertThat(failures.isDue(source("192.0.2.1", "ann"), false, now)).isFalse();
        assertThat(failures.isDue(source("192.0.2.2", "ann"), false, now)).isTrue();
        assertThat(failures.isDue(source("192.0.2.1", "bob"), false, now)).isTrue();
        assertThat(failures.isDue(source("192.0.2.1", "ann"), false, now + SECONDS.toNanos(3)))
                .isTrue();
    }

    @Test
    void memoryIsBounded() {
        for (int i = 0; i < 3 * FailedLogins.MOST_REMEMBERED; i++) {
            failures.onRefused(new Source(i, i), now);
            failures.onAdmitted(new Source(i, i));
        }
        assertThat(failures.remembered()).isEqualTo(3 * FailedLogins.MOST_REMEMBERED);
    }

    private int guessesInAMinute(IntFunction<Source> guesser) {
        int guesses = 0;
        for (int turn = 0; turn < 60_000; turn++) {
            now += MILLISECONDS.toNanos(1);
            Source source = guesser.apply(turn);
            if (failures.isDue(source, true, now)) {
                failures.onRefused(source, now);
                guesses++;
            }
        }
        return guesses;
    }

    private static Source source(String address, String name) {
        return Source.of(new InetSocketAddress(address, 1), name);
    }
}
