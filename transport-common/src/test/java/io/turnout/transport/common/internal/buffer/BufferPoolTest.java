package io.turnout.transport.common.internal.buffer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.util.IllegalReferenceCountException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BufferPoolTest {
    private final BufferPool buffers = new BufferPool(32 << 20);

    @AfterEach
    void release() {
        buffers.releaseSpares();
    }

    @Test
    void aBufferComesBackEmptyAndOnlyOnce() {
        ByteBuf first = buffers.directBuffer(1000).writeZero(5000);
        first.release();
        assertThatThrownBy(first::release).isInstanceOf(IllegalReferenceCountException.class);

        ByteBuf larger = buffers.directBuffer(1025);
        ByteBuf again = buffers.directBuffer(1024);
        assertThat(larger.writableBytes()).isEqualTo(1025);
        assertThat(again).isSameAs(first);
        assertThat(again.writableBytes()).isEqualTo(1024);
        List.of(larger, again).forEach(ByteBuf::release);
    }

    @Test
    void aBufferIsNotGivenOutWhileASliceOfItIsHeld() {
        ByteBuf first = buffers.directBuffer(1000).writeLong(1);
        ByteBuf slice = first.retainedSlice();
        first.release();

        ByteBuf second = buffers.directBuffer(1000).writeLong(2);
        assertThat(slice.readLong()).isEqualTo(1);
        List.of(slice, second).forEach(ByteBuf::release);
    }

    @Test
    void aBurstIsNotKept() {
        List<ByteBuf> burst =
                Stream.generate(() -> buffers.directBuffer(1 << 20)).limit(40).toList();
        burst.forEach(ByteBuf::release);

        assertThat(burst.stream().filter(buffer -> buffer.refCnt() > 0).count()).isBetween(1L, 16L);
    }
}
