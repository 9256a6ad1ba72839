package io.turnout.bus.zmq.internal.zmtp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bouncycastle.util.Arrays.concatenate;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.turnout.bus.zmq.internal.router.PendingHandshakes;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a connection may send, and for how long, before it is admitted. */
class ZmtpConnectionTest {
    private static final byte[] GREETING = Zmtp.greeting(false, false);

    private final EmbeddedChannel channel = new EmbeddedChannel();
    private final List<String> ends = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({
        "false, 47, does not speak ZMTP 3",
        "false, ff00000000000000017f01, does not speak ZMTP 3",
        "false, ff00000000000000017f0301504c41494e, it authenticates",
        "true, 060000000000002001, over the limit of 8192 bytes",
        "true, 06ffffffffffffffff, over the limit of 8192 bytes",
        "true, 0000, before the end of the handshake",
        "true, 05, flags that ZMTP reserves",
        "true, 84, flags that ZMTP reserves"
    })
    void whatIsWrongIsRefusedWithoutWaitingForTheRest(boolean greets, String hex, String reason) {
        wireOn(channel).greet(true);
        channel.writeInbound(Unpooled.wrappedBuffer(
                greets ? GREETING : Frames.EMPTY, HexFormat.of().parseHex(hex)));

        assertThat(ends).singleElement().asString().contains(reason);
    }

    @Test
    void aMessageMayComeAByteAtATime() {
        List<List<String>> messages = new ArrayList<>();
        ZmtpConnection wire = wireOn(channel);
        wire.greet(true);
        wire.open(
                Framing.PLAIN,
                1_000,
                frames -> messages.add(Stream.of(frames).map(Frames::text).toList()),
                () -> {});
        String longFrame = "x".repeat(256);
        for (byte next : concatenate(GREETING, HexFormat.of().parseHex("0100010161020000000000000100"))) {
            channel.writeInbound(Unpooled.buffer().writeByte(next));
        }
        channel.writeInbound(Unpooled.wrappedBuffer(Frames.bytes(longFrame)));

        assertThat(messages).containsExactly(List.of("", "a", longFrame));
    }

    @Test
    void aPongRepeatsAtMostSixteenBytes() {
        ZmtpConnection wire = wireOn(channel);
        wire.greet(true);
        wire.open(Framing.PLAIN, 1_000, frames -> {}, () -> {});
        channel.releaseOutbound();

        channel.writeInbound(Unpooled.wrappedBuffer(GREETING, Frames.bytes("\4\30\4PING\0\0" + "x".repeat(17))));

        ByteBuf pong = channel.readOutbound();
        assertThat(Frames.text(ByteBufUtil.getBytes(pong))).isEqualTo("\4\25\4PONG" + "x".repeat(16));
        pong.release();
    }

    @Test
    void aSlowHandshakeEndsAndAFinishedOneStays() {
        channel.freezeTime();
        PendingHandshakes lobby = new PendingHandshakes(channel.eventLoop());
        lobby.enter(greetedWire());
        ZmtpConnection admitted = greetedWire();
        lobby.enter(admitted);
        lobby.leave(admitted);

        channel.advanceTimeBy(30, TimeUnit.SECONDS);
        channel.runScheduledPendingTasks();

        assertThat(ends).containsExactly("its handshake took over 30 seconds");
    }

    @Test
    void oneHandshakeTooManyEndsAnEarlierOne() {
        PendingHandshakes lobby = new PendingHandshakes(channel.eventLoop());
        ZmtpConnection oldest = wireOn(channel);
        oldest.greet(true);
        lobby.enter(oldest);
        Stream.generate(this::greetedWire).limit(PendingHandshakes.CAPACITY).forEach(lobby::enter);

        assertThat(ends).containsExactly("it is the oldest of 1024 handshakes");
        assertThat(channel.isOpen()).isFalse();
    }

    private ZmtpConnection greetedWire() {
        ZmtpConnection wire = wireOn(new EmbeddedChannel());
        wire.greet(true);
        return wire;
    }

    private ZmtpConnection wireOn(EmbeddedChannel own) {
        return new ZmtpConnection(own, false, greeting -> {}, cause -> ends.add(String.valueOf(cause.getMessage())));
    }
}
