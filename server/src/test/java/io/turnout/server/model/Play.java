package io.turnout.server.model;

import static io.turnout.server.model.Message.FOR_EVER;
import static io.turnout.server.model.Node.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import io.turnout.server.durability.Served;
import io.turnout.server.model.Reader.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;

/** One seed's steps. Each is done to the server and to the model, and then the two must agree. */
final class Play {
    private static final int STEPS_PER_LIFE = 50;
    /** With what it may keep of the files around it, this fits the volume. */
    private static final long MOST_NEEDED_BYTES = 10 * MIB;
    /** These two are under the limits past which the server pauses expiry and deliveries. */
    private static final int MOST_WAITING_LETTERS = 1000;

    private static final int MOST_READERS = 8;

    final List<String> steps = new ArrayList<>();
    final Model model = new Model();
    private final Ledger ledger = model.ledger;
    private final Random random;
    private final Node node;
    private final List<ModelQueue> lossless = model.add(Spec.lossless());
    private final ModelQueue backlog = model.add(Spec.backlog()).get(0);
    /** Is read only at the end, so retention must copy its messages forward. */
    private final ModelQueue forgotten =
            model.add(List.of(new Spec("forgotten"))).get(0);

    private int nextId;

    Play(long seed, Node node) {
        this.node = node;
        random = new Random(seed);
        random.nextInt(); // the first numbers of nearby seeds are alike
        model.add(Spec.stream("sized", random.nextInt(256 << 10, MIB), FOR_EVER));
        model.add(Spec.stream("aged", MIB, 2));
        for (String name : List.of("a", "b", "c", "d")) {
            model.add(Spec.chain(name, random));
        }
    }

    void run() throws Exception {
        node.start();
        declareMissing();
        publish(List.of(forgotten), messages(100, 500, false, 100));
        Path firstFile = Served.files(node.data()).get(0);
        publish(List.of(backlog), messages(12_000, 16, false, 90));
        List<Step> endings = new ArrayList<>(List.of(this::stop, this::kill, this::killAmidTraffic));
        Collections.shuffle(endings, random);
        endings.add(this::readEverything);
        for (Step ending : endings) {
            for (int i = 0; i < STEPS_PER_LIFE; i++) {
                step().run();
                check();
            }
            ending.run();
            check();
        }
        ledger.note("forgotten messages outlived their file", firstFile.toFile().exists() ? 0 : 1);
        node.await(
                Map.of("memory_account_used_bytes unacknowledged", 0L, "memory_account_used_bytes transactions", 0L));
        node.stop(false);
    }

    private Step step() {
        int roll = random.nextInt(100);
        return roll < 28
                ? this::publish
                : roll < 48
                        ? this::read
                        : roll < 76
                                ? this::settle
                                : roll < 80
                                        ? () -> close(pick(readers()))
                                        : roll < 84
                                                ? () -> drain(
                                                        pickQueue(queue -> !queue.spec.isStream()),
                                                        random.nextInt(4000))
                                                : roll < 90
                                                        ? this::passTraffic
                                                        : roll < 93
                                                                ? this::passDay
                                                                : roll < 95
                                                                        ? this::purge
                                                                        : roll < 97
                                                                                ? () -> delete(pickQueue(queue -> true))
                                                                                : this::declareMissing;
    }

    private void check() throws Exception {
        model.settle();
        node.await(model.metrics());
        for (Reader reader : readers()) {
            reader.check();
        }
        long neededBytes = model.neededBytes();
        node.awaitDiskBound(neededBytes);
        long bodyBytes = model.queues.values().stream()
                .flatMap(queue -> queue.ready.stream())
                .mapToLong(entry -> entry.message.bytes())
                .sum();
        ledger.note("steps with more queued than memory holds", bodyBytes > 2 * Node.MEMORY_BYTES ? 1 : 0);
        ledger.note(
                "steps with a paged index",
                Long.signum(node.data().resolve("queue-index.tmp").toFile().length()));
        ledger.note(
                "steps with waiting dead letters", Long.signum(model.metrics().get("dead_letters_waiting")));
    }

    private void declareMissing() throws Exception {
        for (ModelQueue queue : model.queues.values()) {
            if (!queue.exists) {
                steps.add("declare " + queue.spec);
                node.channel.queueDeclare(queue.spec.name, queue.spec.durable, false, false, queue.spec.arguments());
                if (isFannedOutTo(queue)) {
                    node.channel.queueBind(queue.spec.name, "amq.fanout", "");
                }
                queue.exists = true;
                if (queue.chain.stream().anyMatch(other -> !other.deadLetters.isEmpty())) {
                    check(); // or letters would race with the next declaration
                }
            }
        }
    }

    private boolean isFannedOutTo(ModelQueue queue) {
        return queue.chain.get(0) == queue && queue != forgotten;
    }

    private void publish() throws Exception {
        boolean fansOut = random.nextInt(4) == 0;
        List<ModelQueue> targets = fansOut
                ? model.queues.values().stream()
                        .filter(queue -> queue.exists && isFannedOutTo(queue))
                        .toList()
                : List.of(pickQueue(queue -> true));
        int bytes = pick(List.of(16, 16, 200, 2000, 30_000));
        int count = Math.min(room(targets, bytes), 1 + random.nextInt(Math.min(4000, MIB / bytes) / (fansOut ? 8 : 1)));
        publish(targets, messages(count, bytes, !fansOut && targets.get(0).spec.expires, pick(List.of(50, 100, 100))));
    }

    private void publish(List<ModelQueue> targets, List<Message> messages) throws Exception {
        steps.add("publish " + describe(messages) + " to " + targets);
        Confirms confirms = new Confirms(node.newPublisher());
        Set<Integer> refused = new HashSet<>();
        for (Message message : messages) {
            confirms.publish(targets.size() > 1 ? "amq.fanout" : "", targets.get(0).spec.name, message);
            if (!model.publish(message, targets)) {
                refused.add(message.id());
            }
        }
        confirms.finish();
        assertThat(confirms.refused).as("refused messages").isEqualTo(refused);
    }

    /** Returns how many more messages of a size may go to these queues. */
    private int room(List<ModelQueue> targets, int bytes) {
        long room = (MOST_NEEDED_BYTES - model.neededBytes())
                / targets.stream()
                        .mapToLong(queue -> Model.journalBytes(queue, bytes))
                        .sum();
        for (ModelQueue queue : targets) {
            if (queue.spec.isStream()) { // or what a waiting reader gets would be a race
                room = Math.min(room, queue.spec.maxBytes / bytes);
            } else if (queue.chain.stream().anyMatch(link -> link.spec.atLeastOnce)) {
                int inChain = queue.chain.stream()
                        .mapToInt(link -> link.entries().size())
                        .sum();
                room = Math.min(room, (MOST_WAITING_LETTERS - inChain) / 2);
            }
        }
        return (int) Math.max(0, room);
    }

    private List<Message> messages(int count, int bytes, boolean expiring, int percentPersistent) {
        List<Message> messages = new ArrayList<>();
        while (messages.size() < count) {
            int ttlDays = expiring && random.nextBoolean() ? 1 + random.nextInt(2) : FOR_EVER;
            messages.add(
                    new Message(nextId++, bytes, random.nextInt(5), random.nextInt(100) < percentPersistent, ttlDays));
        }
        return messages;
    }

    /** A reader stays subscribed only where it makes no difference whether a message is handed over or waits for a moment. */
    private void read() throws Exception {
        if (readers().size() >= MOST_READERS) {
            close(pick(readers()));
            check();
        }
        ModelQueue queue = pickQueue(any -> !any.ready.isEmpty());
        Spec spec = queue.spec;
        boolean isPlain = !spec.hasLimit()
                && spec.maxPriority == 0
                && queue.readers.stream().noneMatch(Reader::isSubscribed);
        Reader reader = new Reader(queue, node.newChannel(), random.nextInt(3) == 0, ledger);
        int count = 1 + random.nextInt(200);
        if (spec.isStream() || (isPlain && random.nextBoolean())) {
            long offset = spec.isStream() ? random.nextLong(queue.nextPosition + 1) : 0;
            steps.add(reader + " subscribes with prefetch " + count + " at offset " + offset);
            reader.subscribe(count, offset);
        } else {
            steps.add(reader + " takes " + count);
            reader.take(count);
        }
    }

    private void settle() throws Exception {
        Reader reader =
                pick(readers().stream().filter(any -> !any.held.isEmpty()).toList());
        if (reader == null) {
            read();
            return;
        }
        Verdict verdict = reader.queue.spec.isStream() ? Verdict.ACK : pick(List.of(Verdict.values()));
        int index = random.nextInt(reader.held.size());
        boolean multiple = random.nextInt(4) > 0;
        boolean commits = !reader.transactional || random.nextInt(3) > 0;
        if (reader.transactional) {
            // A refusal would fail the commit, and in the same chain it would matter which comes first.
            ModelQueue target = pickQueue(queue -> !queue.spec.refuses() && queue.chain != reader.queue.chain);
            List<Message> messages =
                    messages(Math.min(room(List.of(target), 500), random.nextInt(100)), 500, false, 80);
            steps.add(reader + " publishes " + describe(messages) + " to " + target);
            for (Message message : messages) {
                reader.channel.basicPublish("", target.spec.name, message.properties(), message.body());
                if (commits) {
                    model.publish(message, List.of(target));
                }
            }
        }
        steps.add(
                reader + ": " + verdict + (multiple ? " up to " : " only ") + index + (commits ? "" : ", rolled back"));
        reader.settle(index, multiple, verdict, commits);
    }

    private void close(Reader reader) throws Exception {
        if (reader != null) {
            steps.add(reader + " closes, holding " + reader.held.size());
            reader.close();
        }
    }

    private void drain(ModelQueue queue, int most) throws Exception {
        steps.add("acknowledge up to " + most + " from " + queue);
        Reader reader = new Reader(queue, node.newChannel(), false, ledger);
        for (int left = most; left > 0 && !queue.ready.isEmpty(); left -= 500) {
            reader.take(Math.min(left, 500));
            reader.settle(reader.held.size() - 1, true, Verdict.ACK, true);
            model.settle();
        }
        reader.close();
    }

    /** Sends events that no queue needs, and that retention has to delete. */
    private void passTraffic() throws Exception {
        int mebibytes = node.isBoundByVolume() ? 40 : 8;
        steps.add("publish " + mebibytes + " MiB to no queue");
        Channel channel = node.newPublisher();
        byte[] body = new byte[MIB / 8];
        for (int i = 0; i < 8 * mebibytes; i++) {
            channel.basicPublish("amq.direct", "", null, body);
        }
        channel.waitForConfirms(Node.PATIENCE.toMillis());
        channel.close();
    }

    private void passDay() throws IOException {
        steps.add("a day passes");
        node.setDay(++ledger.day);
        model.queues.values().forEach(ModelQueue::trim);
    }

    private void purge() throws IOException {
        ModelQueue queue = pickQueue(any -> !any.spec.isStream());
        steps.add("purge " + queue);
        assertThat(node.channel.queuePurge(queue.spec.name).getMessageCount()).isEqualTo(queue.ready.size());
        queue.purge("purged");
    }

    private void delete(ModelQueue queue) throws Exception {
        steps.add("delete " + queue);
        node.channel.queueDelete(queue.spec.name);
        List<Reader> orphans = List.copyOf(queue.readers);
        queue.delete();
        for (Reader reader : orphans) {
            reader.close();
        }
    }

    private void stop() throws Exception {
        // What their deliveries push out on returning might die before the stop or after it.
        closeReaders(queue -> queue.spec.expires || (queue.spec.hasLimit() && !queue.spec.refuses()));
        restart(false);
    }

    private void kill() throws Exception {
        node.sync(); // or the last acknowledgements might be undone
        restart(true);
    }

    private void killAmidTraffic() throws Exception {
        declareMissing();
        closeReaders(lossless::contains);
        node.sync();
        List<Message> messages = messages(800, 300, false, 50);
        steps.add("publish " + describe(messages) + " through " + lossless + " without waiting");
        InterruptedTraffic traffic = new InterruptedTraffic(node, lossless, messages, 1 + random.nextInt(800));
        restart(true);
        traffic.audit();
        for (ModelQueue queue : lossless) {
            delete(queue);
        }
    }

    private void restart(boolean kill) throws Exception {
        steps.add(kill ? "kill -9" : "stop");
        node.stop(kill);
        if (random.nextBoolean()) {
            steps.add("a day passes");
            node.setDay(++ledger.day);
        }
        model.restart(kill);
        node.start();
    }

    private void readEverything() throws Exception {
        declareMissing();
        closeReaders(queue -> true);
        while (model.queues.values().stream().anyMatch(queue -> !queue.ready.isEmpty())) {
            for (ModelQueue queue : model.queues.values()) {
                if (queue.spec.isStream() && queue.exists) {
                    readStream(queue);
                } else if (!queue.ready.isEmpty()) {
                    drain(queue, Integer.MAX_VALUE);
                    check();
                }
            }
        }
    }

    private void readStream(ModelQueue stream) throws Exception {
        steps.add("read all of " + stream);
        Reader reader = new Reader(stream, node.newChannel(), false, ledger);
        reader.subscribe(500, 0);
        while (reader.fill()) {
            reader.check();
            reader.settle(reader.held.size() - 1, true, Verdict.ACK, true);
        }
        delete(stream);
    }

    private void closeReaders(Predicate<ModelQueue> of) throws Exception {
        for (Reader reader : readers()) {
            if (of.test(reader.queue)) {
                close(reader);
                check();
            }
        }
    }

    private List<Reader> readers() {
        return model.queues.values().stream()
                .flatMap(queue -> queue.readers.stream())
                .toList();
    }

    /** Falls back on any queue that exists. */
    private ModelQueue pickQueue(Predicate<ModelQueue> wanted) {
        List<ModelQueue> all = model.queues.values().stream()
                .filter(queue -> queue.exists && queue != forgotten)
                .toList();
        return pick(all.stream().anyMatch(wanted) ? all.stream().filter(wanted).toList() : all);
    }

    private <T> T pick(List<T> choices) {
        return choices.isEmpty() ? null : choices.get(random.nextInt(choices.size()));
    }

    private static String describe(List<Message> messages) {
        return messages.isEmpty()
                ? "nothing"
                : messages.size() + " of " + messages.get(0).bytes() + " bytes from id "
                        + messages.get(0).id();
    }

    private interface Step {
        void run() throws Exception;
    }
}
