package io.turnout.transport.common.internal.loop;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SpinPolicyTest {
    private final SpinPolicy spinning = new SpinPolicy();
    private long now = System.nanoTime() + 1_000_000_000;

    @Test
    void aQuickExchangeIsSpunForButNotForLong() {
        pauses(100, 15);

        assertThat(spinning.isDue(now + 40_000)).isTrue();
        assertThat(spinning.isDue(now + 60_000)).isFalse();
    }

    @Test
    void oneLongPauseDoesNotEndTheSpinningButAFewDo() {
        pauses(100, 15);
        pauses(1, 1000);
        assertThat(spinning.isDue(now)).isTrue();

        pauses(2, 100);
        assertThat(spinning.isDue(now)).isFalse();
    }

    @Test
    void messagesThatAreEachAnsweredAtOnceButComeSeldomAreNotSpunFor() {
        for (int message = 0; message < 100; message++) {
            pauses(1, 100);
            pauses(1, 10);
            assertThat(spinning.isDue(now)).isFalse();
        }
    }

    private void pauses(int count, long micros) {
        for (int i = 0; i < count; i++) {
            now += micros * 1000;
            spinning.onWork(now, now);
        }
    }
}
