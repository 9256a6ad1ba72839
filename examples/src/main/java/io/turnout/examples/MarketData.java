package io.turnout.examples;

import io.turnout.engine.Claim;
import io.turnout.engine.Engine;
import io.turnout.engine.Key;
import io.turnout.engine.Overflow;
import io.turnout.engine.Publisher;
import io.turnout.engine.Subscription;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Fans quotes out to a strategy that needs every one, and to a slow screen that needs only the latest. */
public final class MarketData {
    private static final int QUOTES = 1_000_000;

    private MarketData() {}

    public static void main(String[] args) {
        Map<String, Long> shown = new TreeMap<>();
        long[] highest = new long[1];
        Subscription strategy;
        Subscription screen;
        try (Engine engine = Engine.start()) {
            strategy = engine.subscribe(
                    "quote.fx.*",
                    quote -> highest[0] = Math.max(highest[0], quote.body().getLong(0)));
            screen = engine.subscription("quote.#")
                    .overflow(Overflow.KEEP_LATEST_PER_KEY)
                    .start(quote -> {
                        shown.put(quote.word(2).toString(), quote.body().getLong(0));
                        Thread.sleep(10); // drawing is slow, but delays neither the feed nor the strategy
                    });

            Publisher feed = engine.publisher();
            Key[] symbols = Stream.of("fx.EURUSD", "fx.USDJPY", "metal.XAU", "metal.XAG")
                    .map(symbol -> feed.resolve("quote." + symbol))
                    .toArray(Key[]::new);
            for (int tick = 0; tick < QUOTES; tick++) {
                Claim quote = feed.claim(symbols[tick % symbols.length], Long.BYTES);
                quote.body().putLong(0, tick);
                quote.commit();
            }
        }
        System.out.println("The strategy saw " + strategy.delivered() + " quotes, the highest " + highest[0]);
        System.out.println("The screen drew " + screen.delivered() + " and skipped " + screen.dropped());
        System.out.println("It ended on " + shown);
    }
}
