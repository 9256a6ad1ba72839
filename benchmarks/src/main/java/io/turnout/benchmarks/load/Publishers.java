package io.turnout.benchmarks.load;

import io.turnout.benchmarks.load.Load.Mode;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.LongSupplier;

/** A load's publishing connections, which send its numbered messages in turn. */
final class Publishers {
    private final Pump pump;
    private final Load load;
    private final Link[] links;
    private final Template[] templates;
    private final LongSupplier received;
    private int nextLink;
    private int nextTemplate;

    /** @param received how many messages every subscriber has */
    Publishers(Pump pump, Address address, Load load, LongSupplier received) throws IOException {
        this.pump = pump;
        this.load = load;
        this.received = received;
        links = new Link[load.publishers()];
        for (int i = 0; i < links.length; i++) {
            links[i] = address.connect(pump, load);
            links[i].preparePublishing();
        }
        String stamp = load.size() < Stamp.BYTES ? "" : Stamp.PLACE;
        Bytes body = Bytes.of(stamp + "x".repeat(load.size() - stamp.length()));
        templates = new Template[Math.max(1, load.keys()) * load.priorities()];
        Arrays.setAll(templates, i -> links[0].template(key(i), i % load.priorities(), body));
    }

    /** Returns how many messages every subscriber has received and, in durable mode, the broker has confirmed. */
    long settled() {
        return Math.min(received.getAsLong(), load.mode() == Mode.DURABLE ? links[0].confirmed : pump.published);
    }

    /** Waits for room in the window, and fills it, but not past the given number of messages. */
    void topUp(long most) throws IOException {
        int refill = Math.max(1, load.window() / 4); // in batches, not message by message
        pump.await(() -> pump.published - settled() <= load.window() - refill);
        long limit = Math.min(most, settled() + load.window());
        while (pump.published < limit) {
            Socket socket = publish();
            if (socket.unsent() >= Link.WRITE_CHUNK) {
                pump.turn(false);
                pump.await(() -> socket.unsent() == 0);
            }
        }
    }

    /** Writes the next message, and returns the socket that will send it. */
    Socket publish() {
        Link link = links[nextLink];
        templates[nextTemplate].write(link, pump.published++);
        nextLink = nextLink + 1 == links.length ? 0 : nextLink + 1;
        nextTemplate = nextTemplate + 1 == templates.length ? 0 : nextTemplate + 1;
        return link.socket;
    }

    void awaitSettled() throws IOException {
        pump.await(() -> settled() == pump.published);
    }

    private String key(int template) {
        return "psim.event.CAM." + (load.keys() == Load.NEVER_REPEATING ? Stamp.PLACE : template % load.keys())
                + ".MD_START";
    }
}
