package io.turnout.server.durability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.MessageProperties;
import io.turnout.testsupport.Cable;
import io.turnout.testsupport.Program;
import io.turnout.testsupport.Scale;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A server under a flow of uploads keeps little more than what is needed. They are 19 MiB, or at full size 1,200 MiB. */
class BoundedDiskTest {
    private static final int MIB = 1 << 20;
    private static final int UPLOADS = Scale.of(4800, 4800);
    private static final int LARGE_UPLOAD_BYTES = 256 << 10;
    private static final int LIMIT_MIB = Scale.TIMES == 0 ? 4 : 128;
    private static final String LIMITED = "journal.retain-size = '" + LIMIT_MIB + " MiB'\n";
    private static final String LOW_FLOOR = "journal.min-free = '16 MiB'\nlimits.queue-memory = '1 MiB'\n";

    @TempDir
    Path directory;

    private byte[] upload = new byte[Scale.TIMES == 0 ? 4 << 10 : LARGE_UPLOAD_BYTES];
    private long peakBytes;

    @Test
    void unreadNotesDoNotKeepTheUploadsBetweenThem() throws Exception {
        try (Served server = Served.start(directory, LIMITED)) {
            declareNotes(server);
            upload(server, directory, 0, UPLOADS, 1);
            awaitLimit(directory);
            server.kill();
        }
        try (Served server = Served.start(directory, LIMITED)) {
            assertThat(readNotes(server, UPLOADS)).isEqualTo(notes(UPLOADS, 1));
        }
    }

    @Test
    void aBridgeThatIsDownKeepsOnlyWhatItMustSend() throws Exception {
        Path data = directory.resolve("near");
        try (Served far = Served.start(directory.resolve("far"), "");
                Cable cable = new Cable(far.port("amqp"))) {
            declareNotes(far);
            cable.cut();
            String config = LIMITED + """
                    [[bridge]]
                    name = 'far'
                    address = 'amqp://127.0.0.1:%d'
                    outbound = ['note']
                    """.formatted(cable.port());
            try (Served server = Served.start(data, config)) {
                upload(server, data, 0, UPLOADS / 2, 10);
                server.kill();
            }
            try (Served server = Served.start(data, config)) {
                upload(server, data, UPLOADS / 2, UPLOADS, 10);
                awaitLimit(data);
                server.kill();
            }
            cable.mend();
            try (Served server = Served.start(data, config)) {
                List<String> notes = notes(UPLOADS, 10);
                assertThat(readNotes(far, notes.size())).isEqualTo(notes);
                assertThat(server.stop()).doesNotContain("WARNING");
            }
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "turnout.long", matches = "true", disabledReason = "mounts a volume")
    void historyGivesWayOnASmallVolumeAndToAnotherProgram() throws Exception {
        int volumeMib = Scale.of(600, 600);
        int uploads = 5 * volumeMib;
        upload = new byte[LARGE_UPLOAD_BYTES];
        try (Volume mounted = Volume.mount(directory, volumeMib).orElseThrow();
                Served server = Served.start(directory.resolve("data"), "", mounted.launcher(), List.of())) {
            declareNotes(server);
            Path volume = mounted.fromOutside();
            upload(server, volume, 0, uploads, 100);
            System.out.println("on a volume of " + volumeMib + " MiB, the peak was " + peakBytes / MIB + " MiB");
            assertThat(Volume.bytesIn(volume)).as("history kept").isGreaterThan((long) volumeMib / 3 * MIB);

            Path filler = volume.resolve("filler");
            Served.await(
                    () -> { // it meets a full disk whenever it is faster than retention
                        long missingMib = volumeMib - 100 - filler.toFile().length() / MIB;
                        return Program.start(
                                                "dd",
                                                "if=/dev/zero",
                                                "of=" + filler,
                                                "bs=1M",
                                                "count=" + missingMib,
                                                "oflag=append",
                                                "conv=notrunc")
                                        .result()
                                        .exitCode()
                                == 0;
                    });
            upload(server, volume, uploads, uploads + 800, 100);
            List<String> notes = notes(uploads + 800, 100);
            assertThat(readNotes(server, notes.size())).isEqualTo(notes);
            System.out.println(server.stop());
        }
    }

    /** Publishers stop at the floor, but what the ring holds by then can take half of the lowest floor. */
    @Test
    @EnabledIfSystemProperty(named = "turnout.long", matches = "true", disabledReason = "mounts a volume")
    void notesAreCopiedOutOfTheWayAtHalfTheFloor() throws Exception {
        upload = new byte[LARGE_UPLOAD_BYTES];
        try (Volume mounted = Volume.mount(directory, 64).orElseThrow();
                Served server = Served.start(directory.resolve("data"), LOW_FLOOR, mounted.launcher(), List.of());
                Connection connection = server.connect()) {
            Path volume = mounted.fromOutside();
            declareNotes(server);
            upload(server, volume, 0, 1, 1);
            Channel channel = connection.createChannel();
            fillQueue(channel, "backlog", 24);
            Files.write(volume.resolve("filler"), new byte[(int) volume.toFile().getUsableSpace() - 15 * MIB / 2]);

            channel.queuePurge("backlog");
            Served.await(() -> volume.toFile().getUsableSpace() > 18 * MIB);
            upload(server, volume, 1, 2, 1);
            assertThat(readNotes(server, 2)).isEqualTo(notes(2, 1));
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "turnout.long", matches = "true", disabledReason = "mounts a volume")
    void aFastPublisherDoesNotTakeTheRoomThatCopyingNeeds() throws Exception {
        upload = new byte[100];
        try (Volume mounted = Volume.mount(directory, 96).orElseThrow();
                Served server = Served.start(directory.resolve("data"), LOW_FLOOR, mounted.launcher(), List.of())) {
            Channel channel = server.connect().createChannel();
            int backlog = fillQueue(channel, "backlog", 4);
            FutureTask<Boolean> flood = new FutureTask<>(() -> {
                byte[] body = new byte[LARGE_UPLOAD_BYTES];
                for (int i = 0; i < 4000; i++) {
                    channel.basicPublish("amq.direct", "", null, body);
                }
                return channel.waitForConfirms();
            });
            new Thread(flood).start();
            assertThat(flood.get(40, TimeUnit.SECONDS)).isTrue();
            assertThat(channel.messageCount("backlog")).isEqualTo(backlog);
            channel.getConnection().close();
        }
    }

    /** Returns how many persistent uploads it took. */
    private int fillQueue(Channel channel, String queue, int mebibytes) throws Exception {
        int count = mebibytes * MIB / upload.length;
        channel.queueDeclare(queue, true, false, false, null);
        channel.confirmSelect();
        for (int i = 0; i < count; i++) {
            channel.basicPublish("", queue, MessageProperties.MINIMAL_PERSISTENT_BASIC, upload);
        }
        channel.waitForConfirmsOrDie(60_000);
        return count;
    }

    private static void declareNotes(Served server) throws Exception {
        try (Connection connection = server.connect()) {
            Channel channel = connection.createChannel();
            channel.queueDeclare("notes", true, false, false, null);
            channel.queueBind("notes", "amq.topic", "note");
        }
    }

    /** Publishes transient uploads, which are consumed at once, and a persistent note after every so many. */
    private void upload(Served server, Path data, int from, int to, int uploadsPerNote) throws Exception {
        Connection consuming = server.connect();
        Connection publishing = server.connect();
        try {
            Semaphore window = new Semaphore(8);
            Channel consumer = consuming.createChannel();
            String queue = consumer.queueDeclare().getQueue();
            consumer.basicConsume(queue, true, (tag, message) -> window.release(), tag -> {});
            Channel channel = publishing.createChannel();
            channel.confirmSelect();
            for (int number = from; number < to; number++) {
                assertThat(window.tryAcquire(60, TimeUnit.SECONDS))
                        .as("room to publish upload " + number)
                        .isTrue();
                channel.basicPublish("", queue, null, upload);
                if (number % uploadsPerNote == 0) {
                    channel.basicPublish(
                            "amq.topic",
                            "note",
                            MessageProperties.MINIMAL_PERSISTENT_BASIC,
                            note(number).getBytes(UTF_8));
                }
                if (number % (Scale.TIMES == 0 ? 1000 : 50) == 0) {
                    peakBytes = Math.max(peakBytes, Volume.bytesIn(data));
                }
            }
            channel.waitForConfirmsOrDie(60_000);
        } finally {
            publishing.abort(1000);
            consuming.abort(1000);
        }
    }

    private void awaitLimit(Path data) {
        System.out.println("under a limit of " + LIMIT_MIB + " MiB, the peak was " + peakBytes / MIB + " MiB");
        Served.await(() -> Volume.bytesIn(data) <= (long) LIMIT_MIB * MIB);
    }

    private static List<String> readNotes(Served server, int count) throws Exception {
        try (Connection connection = server.connect()) {
            Queue<String> notes = new ConcurrentLinkedQueue<>();
            connection
                    .createChannel()
                    .basicConsume(
                            "notes", true, (tag, note) -> notes.add(new String(note.getBody(), UTF_8)), tag -> {});
            Served.await(() -> notes.size() >= count);
            return new ArrayList<>(notes);
        }
    }

    private static List<String> notes(int uploads, int uploadsPerNote) {
        return IntStream.range(0, uploads)
                .filter(number -> number % uploadsPerNote == 0)
                .mapToObj(BoundedDiskTest::note)
                .toList();
    }

    private static String note(int number) {
        return "upload %13d".formatted(number);
    }
}
