package io.turnout.bus.tests;

import static io.turnout.bus.tests.Received.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.bus.BrokerConnection;
import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.BusTimeoutException;
import io.turnout.bus.Destination;
import io.turnout.bus.Handler;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.bus.Subscription;
import io.turnout.engine.properties.Property;
import io.turnout.testsupport.Cable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a {@link BrokerConnection} promises, whichever the broker. */
abstract class BrokerContract {
    final Closing closing = new Closing();
    final Received<BusException> errors = new Received<>();
    final String name = Addresses.unique();
    String address;

    abstract String address();

    @BeforeEach
    void startBroker() {
        address = address();
    }

    @AfterEach
    void closeAll() throws Exception {
        closing.close();
    }

    BusSettings settings(String at) {
        return BusSettings.of(at).withTimeout(Received.PATIENCE).withErrorHandler(errors::add);
    }

    BrokerConnection connect() {
        return closing.add(BrokerConnection.open(settings(address)));
    }

    @Test
    void topicsReachEveryMatchingSubscriberInOrder() throws Exception {
        Received<String> star = new Received<>();
        Received<String> hash = new Received<>();
        connect().subscribe(Source.topic(name + ".*.c"), message -> star.add(message.text()));
        connect()
                .subscribe(
                        Source.topic(name + ".#"),
                        message -> hash.add(message.destination().key()));
        BrokerConnection sender = connect();
        for (String suffix : List.of(".b.d", ".a/b.c", "", ".x.c")) {
            sender.send(Message.of(Destination.topic(name + suffix), suffix));
        }

        assertThat(star.next(2)).containsExactly(".a/b.c", ".x.c");
        assertThat(hash.next(4)).containsExactly(name + ".b.d", name + ".a/b.c", name, name + ".x.c");
    }

    @Test
    void propertiesAndLargeBinaryBodiesSurvive() throws Exception {
        byte[] body = new byte[1 << 20];
        new Random(1).nextBytes(body);
        Received<Message> received = new Received<>();
        BrokerConnection bus = connect();
        bus.subscribe(Source.topic(name), received::add);
        bus.sendConfirmed(Message.of(Destination.topic(name), body)
                        .with(p -> p.contentType("image/png")
                                .messageId("m1")
                                .persistent(true)
                                .header("note", "a:b\nc")))
                .get();

        Message message = received.next();
        assertThat(message.body()).isEqualTo(body);
        assertThat(message.property(Property.CONTENT_TYPE)).isEqualTo("image/png");
        assertThat(message.property(Property.MESSAGE_ID)).isEqualTo("m1");
        assertThat(message.properties().isPersistent()).isTrue();
        assertThat(message.properties().headers().getString("note")).isEqualTo("a:b\nc");
    }

    @Test
    void aConfirmedMessageIsPersistentUnlessItSaysOtherwise() throws Exception {
        Received<Boolean> persistent = new Received<>();
        BrokerConnection bus = connect();
        bus.subscribe(
                Source.topic(name),
                message -> persistent.add(message.properties().isPersistent()));
        Message plain = Message.of(Destination.topic(name), "");
        bus.sendConfirmed(plain).get();
        bus.sendConfirmed(plain.with(p -> p.persistent(false))).get();

        assertThat(persistent.next(2)).containsExactlyInAnyOrder(true, false);
    }

    @Test
    void aQueueHoldsMessagesAndGivesEachToOneSubscriber() throws Exception {
        BrokerConnection sender = connect();
        sender.sendConfirmed(Message.of(Destination.queue(name), "early")).get();
        Received<String> received = new Received<>();
        connect().subscribe(Source.queue(name), message -> received.add(message.text()));
        assertThat(received.next()).isEqualTo("early");

        connect().subscribe(Source.queue(name), message -> received.add(message.text()));
        List<String> texts = IntStream.range(0, 50).mapToObj(Integer::toString).toList();
        texts.forEach(text -> sender.send(Message.of(Destination.queue(name), text)));
        assertThat(received.next(50)).containsExactlyInAnyOrderElementsOf(texts);
    }

    @Test
    void whatWaitedForASubscriberThatLeavesGoesToAnother() throws Exception {
        BrokerConnection bus = connect();
        Received<String> received = new Received<>();
        CompletableFuture<Subscription> leaver = new CompletableFuture<>();
        Subscription first = bus.subscribe(Source.queue(name), message -> {
            received.add(message.text());
            leaver.get().close();
        });
        closing.add(() -> leaver.complete(first));
        for (String text : List.of("a", "b", "c")) {
            bus.sendConfirmed(Message.of(Destination.queue(name), text)).get();
        }
        assertThat(received.next()).isEqualTo("a");
        bus.subscribe(Source.queue(name), message -> received.add(message.text()));
        leaver.complete(first);

        assertThat(received.next(2)).containsExactlyInAnyOrder("b", "c");
    }

    @Test
    void aHandlerMayMakeRequests() throws Exception {
        BrokerConnection bus = connect();
        BrokerConnection service = connect();
        service.subscribe(
                Source.queue(name),
                request -> request.reply((request.text() + "!").getBytes(UTF_8)).ifPresent(service::send));
        Received<String> answers = new Received<>();
        bus.subscribe(
                Source.topic(name),
                message ->
                        answers.add(bus.request(Message.of(Destination.queue(name), message.body()), Received.PATIENCE)
                                .text()));
        bus.send(Message.of(Destination.topic(name), "one"));
        bus.send(Message.of(Destination.topic(name), "two"));

        assertThat(answers.next(2)).containsExactly("one!", "two!");
        assertThatThrownBy(
                        () -> bus.request(Message.of(Destination.topic(name + ".nobody"), ""), Duration.ofMillis(50)))
                .isInstanceOf(BusTimeoutException.class);
    }

    @Test
    void closingDeliversWhatWasSent() throws Exception {
        Received<String> received = new Received<>();
        connect().subscribe(Source.topic(name), message -> received.add(message.text()));
        try (BrokerConnection sender = connect()) {
            IntStream.range(0, 3_000).forEach(number -> sender.send(Message.of(Destination.topic(name), "n" + number)));
        }

        assertThat(received.next(3_000)).endsWith("n2999");
        assertThat(errors.isEmpty()).isTrue();
    }

    /** What also holds where the broker is another process's. */
    abstract static class OverSockets extends BrokerContract {
        @Test
        void aHandlerThatIsBehindHoldsUpNothingAfterAReconnection() throws Exception {
            Cable cable = closing.add(Addresses.cableTo(address));
            BrokerConnection bus = closing.add(BrokerConnection.open(
                    settings(Addresses.through(cable, address)).withReceiveBuffer(2)));
            CountDownLatch release = new CountDownLatch(1);
            closing.add(release::countDown);
            Received<String> slow = new Received<>();
            Received<String> other = new Received<>();
            Received<Boolean> reconnections = new Received<>();
            bus.onReconnect(() -> reconnections.add(true));
            bus.subscribe(Source.topic(name + ".slow"), message -> {
                release.await();
                slow.add(message.text());
            });
            bus.subscribe(Source.topic(name + ".other"), message -> other.add(message.text()));
            BrokerConnection sender = connect();

            for (int round = 0; round < 4; round++) {
                for (String topic : List.of(".slow", ".slow", ".other")) {
                    sender.sendConfirmed(Message.of(Destination.topic(name + topic), "r" + round))
                            .get();
                }
                assertThat(other.next()).isEqualTo("r" + round);
                cable.cut();
                Received.eventually(() -> !bus.isConnected());
                cable.mend();
                reconnections.next();
            }
            release.countDown();
            assertThat(slow.next()).isEqualTo("r0");
        }

        @Test
        void whatDoesNotFitTheReceiveBufferStaysOnTheBroker() throws Exception {
            CountDownLatch release = new CountDownLatch(1);
            Received<String> slow = new Received<>();
            closing.add(BrokerConnection.open(settings(address).withReceiveBuffer(3)))
                    .subscribe(Source.queue(name), message -> {
                        slow.add(message.text());
                        release.await();
                    });
            closing.add(release::countDown);
            BrokerConnection other = connect();
            for (int number = 0; number < 10; number++) {
                other.sendConfirmed(Message.of(Destination.queue(name), "n" + number))
                        .get();
            }
            assertThat(slow.next()).isEqualTo("n0");
            Received<String> rest = new Received<>();
            other.subscribe(Source.queue(name), message -> rest.add(message.text()));

            assertThat(rest.next(7)).containsExactly("n3", "n4", "n5", "n6", "n7", "n8", "n9");
        }

        @Test
        void aBatchThatCannotBeAcknowledgedComesAgain() throws Exception {
            Received<String> received = new Received<>();
            AtomicBoolean failed = new AtomicBoolean();
            connect().subscribe(Source.queue(name), new Handler<>() {
                @Override
                public void onMessage(Message message) {
                    received.add(message.text());
                }

                @Override
                public void beforeAcknowledging() throws IOException {
                    if (!failed.getAndSet(true)) {
                        throw new IOException("the disk is full");
                    }
                }
            });
            connect().send(Message.of(Destination.queue(name), "a"));

            assertThat(received.next(2)).containsExactly("a", "a");
            assertThat(errors.next()).hasMessageContaining("the disk is full");
        }

        @Test
        void aDurableSubscriptionMissesNothingInAnOutage() throws Exception {
            Cable cable = closing.add(Addresses.cableTo(address));
            String parameters = address.startsWith("stomp") ? "?client-id=" + name : "";
            BrokerConnection bus =
                    closing.add(BrokerConnection.open(settings(Addresses.through(cable, address) + parameters)));
            Received<String> received = new Received<>();
            bus.subscribe(Source.topic(name + ".#").durable(name), message -> received.add(message.text()));

            cable.cut();
            eventually(() -> !bus.isConnected());
            assertThat(bus.sendConfirmed(Message.of(Destination.topic(name), "lost")))
                    .isCompletedExceptionally();
            connect()
                    .sendConfirmed(Message.of(Destination.topic(name + ".x"), "meanwhile")
                            .with(p -> p.persistent(true)))
                    .get();
            cable.mend();

            assertThat(received.next()).isEqualTo("meanwhile");
        }

        @Test
        void aMissingExchangeIsNamed() {
            BrokerConnection bus = connect();

            assertThatThrownBy(() -> bus.subscribe(Source.exchange(name, "#"), message -> {}))
                    .isInstanceOf(BusException.class)
                    .hasMessageContaining(name);
        }
    }
}
