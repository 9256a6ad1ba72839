package io.turnout.server.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.turnout.journal.JournalReader;
import io.turnout.journal.Progress;
import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.server.notation.Addresses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Kills a server under confirmed load, in each of its phases in turn, and after most kills also cuts the power. The long
 * run is ten seeds of twenty kills; {@code -Dturnout.seed} and {@code -Dturnout.kills} choose others.
 */
@EnabledOnOs({OS.LINUX, OS.MAC})
class KillTest {
    private static final boolean LONG = Boolean.getBoolean("turnout.long");
    private static final List<Phase> PHASES = List.copyOf(EnumSet.complementOf(EnumSet.of(Phase.ACCOUNTS)));
    private static final int KILLS = Integer.getInteger("turnout.kills", LONG ? 20 : PHASES.size());
    /** Recovery has about so many steps, and the other phases repeat. */
    private static final int MOST_STEPS = 24;
    /** Of what was not synced: nothing, half, or nearly all. */
    private static final double[] SURVIVING_SHARES = {0, 0.5, 0.95};

    /** What each kind of traffic gets done in every life that ends under plain load. */
    private static final int LEAST_PROGRESS = 50;

    /** The other end of the bridge. */
    @AutoClose
    private final TurnoutServer far = TurnoutServer.start(new ServerSettings()
            .inMemory()
            .listen(Endpoint.AMQP, Addresses.loopback(0))
            .listen(Endpoint.STOMP, null));

    private final List<Traffic> traffic = List.of(
            new InProcessTraffic(),
            new InboundTraffic(far.engine()),
            new OutboundTraffic(far.engine()),
            new DeadLetterTraffic(),
            new StreamTraffic());

    private final Audit audit = new Audit();
    private final Map<Phase, Integer> landed = new EnumMap<>(Phase.class);
    private SplittableRandom random;
    private SyncedCopy synced;
    private Path disk;

    @TempDir
    Path scratch;

    static LongStream seeds() {
        Long chosen = Long.getLong("turnout.seed");
        return chosen != null ? LongStream.of(chosen) : LongStream.rangeClosed(1, LONG ? 10 : 1);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    @Timeout(value = 1, unit = TimeUnit.HOURS) // each wait has a limit of its own
    void noConfirmedMessageIsLostAlteredOrReordered(long seed) throws Exception {
        random = new SplittableRandom(seed);
        disk = Files.createDirectory(scratch.resolve("disk"));
        synced = new SyncedCopy(Files.createDirectory(scratch.resolve("synced")));
        int powerFailures = 0;
        for (int kill = 0; kill < KILLS; kill++) {
            killIn(PHASES.get(kill % PHASES.size()));
            if (kill == 0 || random.nextInt(3) > 0) {
                int harshness = kill == 0 ? 0 : random.nextInt(SURVIVING_SHARES.length);
                PowerFailure.strike(disk, synced, random, SURVIVING_SHARES[harshness]);
                powerFailures++;
            }
        }
        try (Served server = serve(Phase.LOAD)) {
            audit.drain(server);
            for (Traffic part : traffic) {
                part.finish(server);
            }
            assertThat(server.stop()).doesNotContain("SEVERE");
        }
        System.out.printf(
                "seed %d: kills %s, %d power failures, %d confirmed, and %s%n",
                seed, landed, powerFailures, audit.confirmed(), traffic);
        assertThat(audit.check()).as("confirmed and lost").isEmpty();
        assertAll(traffic.stream().map(part -> part::check));
        int least = LEAST_PROGRESS * landed.get(Phase.LOAD);
        assertThat(traffic).allSatisfy(part -> assertThat(part.progress()).isGreaterThanOrEqualTo(least));

        PowerFailure.strike(disk, synced, random, 0.5);
        try (JournalReader journal = JournalReader.open(disk.resolve("data"))) {
            assertThat(journal.verify(Progress.NONE).damage()).isEmpty();
            assertThat(journal.info().closedCleanly()).isTrue();
            assertThat(journal.replay().run(event -> {}))
                    .isEqualTo(journal.info().events());
        }
    }

    private void killIn(Phase aim) throws Exception {
        try (Served server = serve(aim)) {
            if (server.program().awaitLine("ready").equals(Probe.TRAPPED)) {
                kill(server, aim);
                return;
            }
            try (Load load = new Load(server, audit)) {
                List<Integer> before = traffic.stream().map(Traffic::progress).toList();
                traffic.forEach(part -> load.add(server, part));
                boolean anyMoment = aim == Phase.LOAD || aim == Phase.RECOVERY; // which had fewer steps
                if (anyMoment) {
                    load.awaitConfirms(random.nextInt(1, 1500));
                    awaitProgressSince(before);
                } else {
                    server.program().awaitLine(Probe.TRAPPED);
                }
                kill(server, anyMoment ? Phase.LOAD : aim);
            }
        }
    }

    private void awaitProgressSince(List<Integer> before) {
        for (int i = 0; i < traffic.size(); i++) {
            Traffic part = traffic.get(i);
            int least = before.get(i) + LEAST_PROGRESS;
            assertThatCode(() -> Served.await(() -> part.progress() >= least))
                    .as("progress of %s", part)
                    .doesNotThrowAnyException();
        }
    }

    private void kill(Served server, Phase phase) {
        // The other threads go on meanwhile, half the time for long enough to finish a sync or two.
        LockSupport.parkNanos(random.nextInt(random.nextBoolean() ? 5_000_000 : 200_000_000));
        assertThat(server.kill()).doesNotContain("SEVERE");
        landed.merge(phase, 1, Integer::sum);
    }

    private Served serve(Phase aim) throws IOException {
        int step = 1 + random.nextInt(aim == Phase.CHECKPOINT ? MOST_STEPS / 2 : MOST_STEPS);
        String config = Served.SMALL_JOURNAL
                + """

                [[bridge]]
                name = 'far'
                address = 'amqp://127.0.0.1:%d'
                inbound = ['%s']
                outbound = ['%s']
                """.formatted(far.address(Endpoint.AMQP).getPort(), InboundTraffic.KEY, OutboundTraffic.KEY);
        return Served.start(disk.resolve("data"), config, List.of(), Probe.flags(scratch, synced, aim, step));
    }
}
