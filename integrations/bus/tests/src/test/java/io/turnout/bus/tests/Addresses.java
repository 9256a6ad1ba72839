package io.turnout.bus.tests;

import io.turnout.bus.BusSettings;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.testsupport.Cable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Addresses and platforms for tests. */
final class Addresses {
    private Addresses() {}

    static String guest(String scheme, int port) {
        return scheme + "://guest:guest@127.0.0.1:" + port;
    }

    /** Returns a word that no other test uses, since tests share brokers. */
    static String unique() {
        return "t" + UUID.randomUUID().toString().substring(0, 8);
    }

    static Cable cableTo(String address) throws IOException {
        return new Cable(BusSettings.of(address).port(0));
    }

    static String through(Cable cable, String address) {
        return address.replaceFirst("127\\.0\\.0\\.1:\\d+", "127.0.0.1:" + cable.port());
    }

    static PlatformConfig platform(Path home, String bus, String instance, String address, boolean authenticates) {
        return new PlatformConfig(home, bus, instance, List.of(BusSettings.of(address)), authenticates, Set.of());
    }
}
