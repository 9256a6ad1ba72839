package io.turnout.broker;

import org.junit.jupiter.api.AfterEach;

/** Gives each test a broker without a journal, and a client of it. */
abstract class InMemory {
    final Rig rig = Rig.inMemory();
    final Peer peer = rig.connect();

    @AfterEach
    void closeRig() {
        rig.close();
    }
}
