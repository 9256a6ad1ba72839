package io.turnout.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.PooledByteBufAllocator;
import io.netty.util.ResourceLeakDetector;
import io.turnout.testsupport.LeakGuard;
import org.junit.jupiter.api.Test;

class LeakGuardTest {
    /** Nothing here turns tracking on: the build must have. Netty logs this leak too. */
    @Test
    void oneLostBufferFailsItsTestClass() {
        assertThat(ResourceLeakDetector.getLevel()).isEqualTo(ResourceLeakDetector.Level.PARANOID);
        PooledByteBufAllocator.DEFAULT.directBuffer(1).touch("lost on purpose");
        assertThatThrownBy(() -> new LeakGuard().afterAll(null)).hasMessageContaining("lost on purpose");
    }
}
