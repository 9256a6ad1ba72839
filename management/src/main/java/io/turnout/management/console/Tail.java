package io.turnout.management.console;

import io.turnout.broker.spi.Broker;
import io.turnout.broker.spi.Client;
import io.turnout.broker.spi.Watch;
import io.turnout.engine.spi.EventView;
import java.util.ArrayList;
import java.util.List;

/** Sees every live event, keeps the few that fit in the next update, and only counts the rest. */
final class Tail implements Tap {
    private static final int EVENTS_PER_UPDATE = 50;
    private static final int CHARACTERS_PER_UPDATE = 64 * 1024;

    private record Latest(List<Preview> events, long matched, long dropped, boolean done) implements Update {}

    private final Previewer previewer = new Previewer();
    private final List<Preview> kept = new ArrayList<>();
    private int keptCharacters;
    private long matched;
    private long dropped;

    @Override
    public void open(Client client, Watch watch) {
        watch.follow(this::onEvent);
    }

    @Override
    public Update next(Broker broker) {
        Update update = new Latest(List.copyOf(kept), matched, dropped, false);
        kept.clear();
        keptCharacters = 0;
        return update;
    }

    private void onEvent(EventView event) {
        matched++;
        if (kept.size() < EVENTS_PER_UPDATE && keptCharacters < CHARACTERS_PER_UPDATE) {
            Preview preview = previewer.preview(event);
            kept.add(preview);
            keptCharacters += preview.event().length();
        } else {
            dropped++;
        }
    }
}
