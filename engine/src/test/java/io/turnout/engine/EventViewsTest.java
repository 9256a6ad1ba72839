package io.turnout.engine;

import static io.turnout.engine.Fixtures.inThread;
import static io.turnout.engine.Fixtures.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.turnout.engine.Fixtures.Collector;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.properties.PropertiesBuilder;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** All that an event gives out can be held at once, and none of it can be written to. */
class EventViewsTest {
    enum Reader {
        LANE,
        ISOLATED,
        COPY
    }

    @ParameterizedTest
    @EnumSource
    void anyTwoSlicesCanBeHeldAtOnce(Reader reader) {
        read(
                reader,
                event -> assertThat(slicesOf(event))
                        .map(Slice::toString)
                        .containsExactly(
                                "trade.a.b", "a", "b", "body", "t", "r", "ann", "bob", "left", "right", "x", "y"));
    }

    @ParameterizedTest
    @EnumSource
    void fieldsAndLoopsDoNotDisturbEachOther(Reader reader) {
        read(reader, event -> {
            List<Field> kept = new ArrayList<>();
            int pairs = 0;
            for (Field outer : event.headers()) {
                kept.add(outer);
                for (Field inner : event.headers()) {
                    pairs += outer.name().contentEquals(inner.name()) ? 0 : 1;
                }
            }
            Iterable<Field> array = event.headers().get("list").asArray();
            Iterator<Field> ahead = array.iterator();
            ahead.next();

            assertThat(array.iterator().next().asSlice()).hasToString("x");
            assertThat(ahead.next().asSlice()).hasToString("y");
            assertThat(pairs).isEqualTo(20);
            assertThat(kept)
                    .map(field -> field.name().toString())
                    .containsExactly("buyer", "seller", "one", "two", "list");
        });
    }

    @Test
    void moreFieldsThanAreReusedCanBeHeldAtOnce() {
        FieldTable table = FieldTable.of(Map.of("all", range(0, 5_000)));
        List<Field> kept = new ArrayList<>();

        table.get("all").asArray().forEach(kept::add);

        assertThat(kept).map(field -> (int) field.asLong()).isEqualTo(range(0, 5_000));
    }

    @ParameterizedTest
    @EnumSource
    void nothingCanBeWrittenTo(Reader reader) {
        read(reader, event -> {
            EventProperties properties = event.properties();
            FieldTable nested = event.headers().get("one").asTable();
            List<Slice> slices = new ArrayList<>(slicesOf(event));
            slices.addAll(List.of(
                    properties.encoded(),
                    event.headers().encoded(),
                    event.headers().get("buyer").name(),
                    EventProperties.of(properties.encoded()).type(),
                    new FieldTable().wrap(nested.encoded()).getSlice("v")));
            for (Slice slice : slices) {
                byte[] before = slice.toArray();
                assertRefused(() -> slice.putByte(0, (byte) 1));
                assertRefused(() -> slice.putShort(0, (short) 1));
                assertRefused(() -> slice.putInt(0, 1));
                assertRefused(() -> slice.putLong(0, 1));
                assertRefused(() -> slice.putDouble(0, 1));
                assertRefused(() -> slice.putBytes(0, before, 0, 1));
                assertRefused(() -> slice.wrap(before, 0, 1));
                assertRefused(slice::expire);
                Arrays.fill(slice.array(), (byte) 1);
                assertThat(Arrays.copyOfRange(slice.array(), slice.offset(), slice.offset() + slice.length()))
                        .isEqualTo(before);
            }
            assertRefused(() -> properties.wrap(new Slice()));
            assertRefused(properties::expire);
            assertRefused(() -> event.headers().wrap(new Slice()));
            assertRefused(nested::expire);
        });
    }

    @Test
    void threadsCanShareACopy() {
        read(Reader.COPY, copy -> {
            Runnable reading = () -> range(0, 5_000).forEach(i -> {
                assertThat(copy.word(1 + i % 2).toString()).isEqualTo(i % 2 == 0 ? "a" : "b");
                assertThat(copy.headers().getString(i % 2 == 0 ? "buyer" : "seller"))
                        .isEqualTo(i % 2 == 0 ? "ann" : "bob");
            });
            CompletableFuture.allOf(inThread(reading), inThread(reading), inThread(reading))
                    .join();
        });
    }

    @ParameterizedTest
    @EnumSource
    void readingAgainAndAgainMakesNoGarbage(Reader reader) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        read(reader, event -> {
            long before = 0;
            long sum = 0;
            for (int round = -1_000; round < 20_000; round++) {
                before = round == 0 ? threads.getCurrentThreadAllocatedBytes() : before;
                sum += event.word(round & 1).length()
                        + event.headers().get("one").asTable().getSlice("v").length();
                for (Field outer : event.headers()) {
                    for (Field inner : event.headers()) {
                        sum += outer.name().length() + inner.name().length();
                    }
                }
            }
            long allocated = threads.getCurrentThreadAllocatedBytes() - before;
            assertThat(sum).isPositive();
            assertThat(allocated).isLessThan(20_000);
        });
    }

    @Test
    void slicesAreEqualByContent() {
        Map<Slice, String> byWord = Map.of(Slice.of("a"), "buyer", Slice.of("b"), "seller");

        read(Reader.LANE, event -> assertThat(byWord.get(event.word(2))).isEqualTo("seller"));
    }

    private static void assertRefused(Runnable change) {
        assertThatThrownBy(change::run).isInstanceOf(UnsupportedOperationException.class);
    }

    private static List<Slice> slicesOf(Event event) {
        Iterator<Field> elements = event.headers().get("list").asArray().iterator();
        FieldTable one = event.headers().get("one").asTable();
        FieldTable two = event.headers().get("two").asTable();
        return List.of(
                event.key(),
                event.word(1),
                event.word(2),
                event.body(),
                event.properties().type(),
                event.properties().replyTo(),
                event.headers().getSlice("buyer"),
                event.headers().getSlice("seller"),
                one.getSlice("v"),
                two.getSlice("v"),
                elements.next().asSlice(),
                elements.next().asSlice());
    }

    private static void read(Reader reader, Consumer<Event> check) {
        Collector copies = new Collector();
        CompletableFuture<Void> checked = new CompletableFuture<>();
        EventHandler handler = event -> {
            try {
                check.accept(event);
                checked.complete(null);
            } catch (RuntimeException | AssertionError failure) {
                checked.completeExceptionally(failure);
            }
        };
        try (Engine engine = Engine.start()) {
            SubscriptionBuilder builder = engine.subscription("#");
            (reader == Reader.ISOLATED ? builder.isolated() : builder).start(reader == Reader.COPY ? copies : handler);
            engine.publisher()
                    .draft("trade.a.b")
                    .properties(new PropertiesBuilder()
                            .type("t")
                            .replyTo("r")
                            .header("buyer", "ann")
                            .header("seller", "bob")
                            .header("one", Map.of("v", "left"))
                            .header("two", Map.of("v", "right"))
                            .header("list", List.of("x", "y")))
                    .publish(Slice.of("body"));
        }
        if (reader == Reader.COPY) {
            check.accept(copies.events.get(0));
        } else {
            checked.join();
        }
    }
}
