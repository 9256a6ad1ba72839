package io.turnout.transport.common.internal.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator.ExtendedHandle;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReadSizesTest {
    private final ReadSizes sizes = new ReadSizes();
    private final List<ExtendedHandle> sockets =
            Stream.generate(() -> (ExtendedHandle) sizes.newHandle()).limit(64).toList();

    @Test
    void busySocketsShareATurnAndOneAloneGetsLargeReadsAgain() {
        assertThat(bytesInATurnOnceSettled(sockets)).isEqualTo(1 << 20);
        assertThat(bytesInATurnOnceSettled(sockets.subList(0, 1))).isEqualTo(256 << 10);
    }

    private int bytesInATurnOnceSettled(List<ExtendedHandle> flooding) {
        int bytes = 0;
        for (int turn = 0; turn < 10; turn++) {
            bytes = flooding.stream().mapToInt(ReadSizesTest::readInFull).sum();
            sizes.endTurn();
        }
        return bytes;
    }

    private static int readInFull(ExtendedHandle socket) {
        ByteBuf buffer = socket.allocate(UnpooledByteBufAllocator.DEFAULT);
        int bytes = buffer.writableBytes();
        buffer.release();
        socket.attemptedBytesRead(bytes);
        socket.lastBytesRead(bytes);
        return bytes;
    }
}
