package io.turnout.integrations.psim;

import io.turnout.bus.BrokerConnection;
import io.turnout.bus.BusSettings;
import io.turnout.bus.Destination;
import io.turnout.bus.Handler;
import io.turnout.bus.Source;
import io.turnout.bus.Subscription;
import io.turnout.bus.spi.Failures;
import java.util.regex.Pattern;

/**
 * A third party to PSIM, which hears the cores' events and sends them commands. Safe for any thread. The connection's
 * error handler hears of any message that is no event.
 *
 * <pre>{@code
 * try (PsimClient psim = PsimClient.connect("amqp://guest:guest@localhost:5672")) {
 *     psim.subscribe("*", "*", "RUN", event -> System.out.println(event.id()));
 *     psim.send("ASUS", PsimEvent.of("CAM", "1", "HELLO"), PsimEncoding.TEXT);
 * }
 * }</pre>
 */
public final class PsimClient implements AutoCloseable {
    /** In place of a type, an id or an action: any. */
    public static final String ANY = "*";

    private static final Pattern PLAIN_WORD = Pattern.compile("\\w+");

    private final BrokerConnection bus;

    private PsimClient(BrokerConnection bus) {
        this.bus = bus;
    }

    public static PsimClient connect(String address) {
        return connect(BusSettings.of(address));
    }

    public static PsimClient connect(BusSettings settings) {
        return new PsimClient(BrokerConnection.open(settings));
    }

    /** Subscribes to every event. */
    public Subscription subscribe(Handler<PsimEvent> handler) {
        return subscribe(ANY, ANY, ANY, handler);
    }

    /** Subscribes to the events whose body has these fields, even where a core puts an id's dots in the key as they are. */
    public Subscription subscribe(String type, String id, String action, Handler<PsimEvent> handler) {
        String pattern = "psim.event." + (isPlain(type) ? type + ".#" : "#") + (isPlain(action) ? "." + action : "");
        return bus.subscribe(Source.topic(pattern), message -> {
            PsimEvent event = PsimEvent.parse(message.body());
            if (fits(type, event.type()) && fits(id, event.id()) && fits(action, event.action())) {
                handler.onMessage(event);
            }
        });
    }

    /** Sends a command to one core, and waits for the broker to take it. No core by that exact name, no delivery. */
    public void send(String computerName, PsimEvent command, PsimEncoding encoding) {
        Destination core = new Destination(PsimKeys.COMMAND_EXCHANGE, PsimKeys.command(computerName));
        Failures.await(
                bus.sendConfirmed(encoding.message(core, command)),
                "confirm",
                bus.settings().timeout());
    }

    @Override
    public void close() {
        bus.close();
    }

    private static boolean isPlain(String field) {
        return PLAIN_WORD.matcher(field).matches();
    }

    private static boolean fits(String wanted, String actual) {
        return wanted.equals(ANY) || wanted.equals(actual);
    }
}
