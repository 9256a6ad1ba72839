package io.turnout.engine;

import static io.turnout.engine.Fixtures.EMPTY;
import static io.turnout.engine.Fixtures.await;
import static io.turnout.engine.Fixtures.inThread;
import static io.turnout.engine.Fixtures.number;
import static io.turnout.engine.Fixtures.range;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Fixtures.Collector;
import io.turnout.engine.properties.PropertiesBuilder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PublishingTest {
    private final Engine engine = Engine.start();
    private final Publisher publisher = engine.publisher();
    private final Collector got = new Collector();
    private Subscription everything;

    @BeforeEach
    void subscribe() {
        everything = engine.subscribe("#", got);
    }

    @AfterEach
    void closeEngine() {
        engine.close();
    }

    @Test
    void aCancelledClaimNeverWorksAgain() {
        try (Engine own = Engine.start()) {
            Claim cancelled = own.publisher().claim("old", 4);
            Slice body = cancelled.body();
            for (int i = 0; i < 100; i++) {
                Claim later = own.publisher().claim("new", 4);
                assertThatThrownBy(cancelled::commit).hasMessageContaining("cancelled");
                assertThatThrownBy(() -> body.putInt(0, 1)).isInstanceOf(RuntimeException.class);
                later.commit();
            }
        }
    }

    @Test
    void everyKindOfBodyArrivesWithConsecutiveSequences() {
        byte[] bytes = "..body..".getBytes(UTF_8);
        ByteBuffer direct = ByteBuffer.allocateDirect(8).put(bytes).position(2).limit(6);
        List<Long> sequences = List.of(
                publisher.publish("k", bytes, 2, 4),
                publisher.publish("k", ByteBuffer.wrap(bytes, 2, 4).asReadOnlyBuffer()),
                publisher.publish("k", direct),
                publisher.publish("k", new UnsafeBuffer(bytes), 2, 4),
                publisher.publish("k", new Slice().wrap(bytes, 2, 4)));
        engine.close();
        assertThat(direct.position()).isEqualTo(2);
        assertThat(got.events)
                .extracting(event -> event.body().toString())
                .hasSize(5)
                .containsOnly("body");
        assertThat(got.events).extracting(Event::sequence).isEqualTo(sequences).containsExactly(0L, 1L, 2L, 3L, 4L);
    }

    @Test
    void bodiesOfMixedSizesSurviveTheReuseOfMemory() {
        everything.close();
        Queue<byte[]> sent = new ConcurrentLinkedQueue<>();
        Subscription checker = engine.subscribe(
                "#",
                event -> assertThat(event.body().contentEquals(Slice.of(sent.remove())))
                        .isTrue());
        Random random = new Random(1);
        Batch batch = publisher.batch();
        for (int i = 0; i < 5_000; i++) {
            byte[] body = new byte[random.nextInt(1 << random.nextInt(19))];
            random.nextBytes(body);
            if (random.nextInt(10) == 0) {
                publisher.claim("abandoned", random.nextInt(40_000));
            }
            sent.add(body);
            (random.nextBoolean() ? batch : publisher).publish("k", body);
        }
        batch.close();
        engine.close();
        assertThat(checker.delivered()).isEqualTo(5_000);
        assertThat(checker.failed()).isZero();
    }

    @Test
    void anOpenClaimDelaysNoOtherThread() {
        Claim claim = publisher.claim("claimed", Integer.BYTES);
        inThread(() -> publisher.publish("other", number(1))).join();
        await(() -> got.events.size() == 1);
        claim.body().putInt(0, 2);
        assertThatThrownBy(() -> claim.body().putLong(0, 2)).isInstanceOf(IndexOutOfBoundsException.class);
        claim.commit();
        engine.close();
        assertThat(got.numbers()).containsExactly(1, 2);
    }

    @Test
    void aClaimStartsAsZeros() {
        everything.close();
        try (Engine small = Engine.builder().ringBytes(0).start()) {
            Publisher reusing = small.publisher();
            for (int length : new int[] {64, 40_000}) {
                byte[] ones = new byte[length];
                Arrays.fill(ones, (byte) 1);
                for (int i = 0; i < 2_000; i++) {
                    reusing.publish("k", ones);
                    assertThat(reusing.claim("k", length).body().toArray()).isEqualTo(new byte[length]);
                }
            }
        }
    }

    @Test
    void aCopyThatFailsLeavesNothingToCommit() {
        Draft draft = publisher.draft("k");
        DirectBuffer failing = new UnsafeBuffer(new byte[64]) {
            @Override
            public void getBytes(int index, byte[] target, int offset, int length) {
                throw new IndexOutOfBoundsException("cut short");
            }
        };

        assertThatThrownBy(() -> draft.publish(failing, 0, 64)).hasMessage("cut short");

        assertThatThrownBy(((Claim) draft)::commit).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aClaimGivesNoWayToTheBytesOfOtherEvents() {
        publisher.publish("k", number(1));
        Slice room = publisher.claim("k", 4).body();

        assertThatThrownBy(room::array).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(room::offset).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> room.putBytes(-4, number(2), 0, 4)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> room.putBytes(1, number(2), 0, 4)).isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void aClaimIsFilledFromABuffer() {
        ByteBuffer source = ByteBuffer.allocateDirect(8).putInt(1).putInt(2).position(4);
        Claim claim = publisher.claim("k", 4);

        assertThatThrownBy(() -> claim.body().putBytes(1, source)).isInstanceOf(IndexOutOfBoundsException.class);
        claim.body().putBytes(0, source);
        claim.commit();

        engine.close();
        assertThat(got.numbers()).containsExactly(2);
        assertThat(source.position()).isEqualTo(4);
    }

    @Test
    void aClaimCannotBePointedAtOtherBytes() {
        Slice room = publisher.claim("k", 4).body();

        assertThatThrownBy(() -> room.wrap(number(1), 0, 4)).isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void aDraftKeepsThePropertiesThatItWasGiven() {
        PropertiesBuilder builder = new PropertiesBuilder();
        Draft draft = publisher.draft("k").properties(builder.type("mine").header("side", 'B'));
        Slice earlier = builder.encoded();

        builder.clear().type("else").encoded();
        draft.publish(EMPTY);

        engine.close();
        assertThat(got.events.get(0).properties()).hasToString("{headers={side=B}, type=mine}");
        assertThatThrownBy(earlier::toArray).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void textThatWouldSilentlyChangeIsRefused() {
        String half = "a\uD83D";

        assertThatThrownBy(() -> Slice.of(half)).hasMessageContaining("half a surrogate pair");
        assertThatThrownBy(() -> engine.subscribe(half, got)).hasMessageContaining("half a surrogate pair");
        assertThatThrownBy(() -> engine.virtualHost(half)).hasMessageContaining("half a surrogate pair");
        assertThatThrownBy(() -> new KeyBuilder("quote.")).hasMessageContaining("ends in a dot");
    }

    @Test
    void aKeyFromAnotherEngineIsRoutedByThisOne() {
        try (Engine other = Engine.start()) {
            Key foreign = other.publisher().resolve("k");
            other.publisher().publish(foreign, EMPTY);
            publisher.publish(foreign, EMPTY);
        }

        engine.close();
        assertThat(got.keys()).containsExactly("k");
    }

    @Test
    void aCancelledOrSpentClaimThrows() {
        Claim cancelled = publisher.claim("never", 1);
        Slice room = cancelled.body();
        publisher.publish("instead", EMPTY);
        assertThatThrownBy(cancelled::commit).hasMessageContaining("cancelled");
        assertThatThrownBy(() -> room.putByte(0, (byte) 1)).isInstanceOf(IllegalStateException.class);
        Claim spent = publisher.claim("once", 0);
        spent.commit();
        assertThatThrownBy(spent::commit).isInstanceOf(IllegalStateException.class);
        engine.close();
        assertThat(got.keys()).containsExactly("instead", "once");
    }

    @Test
    void aLaterClaimCancelsAnEarlierOne() {
        Claim earlier = publisher.claim("orders", 0);
        Claim later = engine.publisher().claim("audit", 0);
        assertThatThrownBy(earlier::commit).hasMessageContaining("cancelled");
        later.commit();
        engine.close();
        assertThat(got.keys()).containsExactly("audit");
    }

    @Test
    void aRefusedBatchLeavesNoTraceAndTryPublishNeverWaitsForOne() {
        try (Engine small = Engine.builder().ringSize(256).start()) {
            Collector stuck = Collector.stuck();
            List<Publisher> publishers = List.of(small.publisher(), small.publisher(small.exchange("amq.fanout")));
            small.subscription("#").bind(small.exchange("amq.fanout"), "").start(stuck);
            inThread(() -> range(0, 200).forEach(i -> publishers.get(0).publish("filler", EMPTY)))
                    .join();
            range(0, 60).forEach(i -> publishers.get(i % 2).batch().publish("refused", EMPTY));
            assertThat(publishers.get(0).tryPublish("large", new byte[20_000])).isFalse();
            Thread.currentThread().interrupt();
            assertThatThrownBy(publishers.get(0).batch()::flush).hasMessageContaining("interrupted");
            assertThat(Thread.interrupted()).isTrue();
            publishers.get(1).publish("1", EMPTY);
            range(0, 50).forEach(i -> publishers.get(i % 2).publish("" + i % 2, new byte[64]));
            stuck.release();
            small.close();
            assertThat(stuck.events.subList(200, stuck.events.size()))
                    .hasSize(51)
                    .allMatch(event ->
                            event.key().contentEquals("1") == event.exchange().equals("amq.fanout"));
        }
    }

    @Test
    void aBatchIsHeldUntilItClosesAndMayFillTheRing() {
        try (Batch batch = publisher.batch()) {
            assertThat(batch.publish("k", number(1))).isEqualTo(Publisher.DEFERRED);
            inThread(() -> publisher.publish("k", number(0))).join();
            assertThat(batch.flush()).isOne();
            range(2, 65_538).forEach(i -> batch.publish("k", number(i)));
        }
        engine.close();
        assertThat(got.numbers()).isEqualTo(range(0, 65_538));
    }

    @Test
    void resolvedAndCachedKeysFollowTheBindings() {
        everything.close();
        Publisher direct = engine.publisher(engine.exchange("amq.direct"));
        List<CharSequence> keys = List.of("a.b", new KeyBuilder("a.b"), publisher.resolve("a.b"));
        Runnable publishAll = () -> range(0, 500)
                .forEach(i -> keys.forEach(key -> {
                    publisher.publish(key, EMPTY);
                    direct.publish(key, EMPTY);
                }));
        publishAll.run();
        Subscription first = engine.subscribe("a.*", event -> {});
        publishAll.run();
        Subscription second = engine.subscription("a.b")
                .exchange(engine.exchange("amq.direct"))
                .start(got);
        publishAll.run();
        engine.close();
        assertThat(first.delivered()).isEqualTo(3_000);
        assertThat(second.delivered()).isEqualTo(1_500);
        assertThat(got.events).extracting(Event::exchange).containsOnly("amq.direct");
    }

    @Test
    void moreRepeatingKeysThanTheCachesHoldAreRoutedRightly() {
        everything.close();
        List<Subscription> byDigit = new ArrayList<>();
        range(0, 10)
                .forEach(digit -> byDigit.add(engine.subscribe(
                        "*." + digit,
                        event -> assertThat(event.word(0)
                                        .contentEquals("n" + event.body().getInt(0)))
                                .isTrue())));
        List<String> keys =
                range(0, 20_000).stream().map(i -> "n" + i + "." + i % 10).toList();
        for (int i = 0; i < 200_000; i++) {
            int index = i / 4 % keys.size();
            publisher.publish(keys.get(index), number(index));
        }
        engine.close();
        assertThat(byDigit).extracting(Subscription::delivered).containsOnly(20_000L);
        assertThat(byDigit).extracting(Subscription::failed).containsOnly(0L);
    }

    @Test
    void keysAreBuiltFromParts() {
        KeyBuilder key = new KeyBuilder("psim.event");
        publisher.publish(key.word("CAM").word(-12).word('é').word("😀"), EMPTY);
        publisher.publish(key.reset().word(""), EMPTY);
        publisher.publish(new KeyBuilder().word("").word(1), EMPTY);
        assertThatThrownBy(() -> key.word("1.2")).hasMessage("the word '1.2' holds a dot");
        assertThatThrownBy(() -> publisher.publish("\uD83D", EMPTY)).hasMessageContaining("half a surrogate pair");
        engine.close();
        assertThat(got.keys()).containsExactly("psim.event.CAM.-12.é.😀", "psim.event.", ".1");
    }

    @Test
    void manyShortLivedThreadsPublish() {
        range(0, 100)
                .forEach(i -> inThread(() -> publisher.publish("k", number(i))).join());
        engine.close();
        assertThat(got.numbers()).isEqualTo(range(0, 100));
    }
}
