package io.turnout.engine.internal.ring;

/** The exchange that an event was published to. It outlives the exchange while the event is in flight. */
public final class Origin {
    private final String virtualHost;
    private final String exchange;
    private volatile long id;
    private volatile boolean deleted;

    public Origin(String virtualHost, String exchange) {
        this.virtualHost = virtualHost;
        this.exchange = exchange;
    }

    public String virtualHost() {
        return virtualHost;
    }

    public String exchange() {
        return exchange;
    }

    public long id() {
        return id;
    }

    public void setId(long id) {
        this.id = id;
    }

    public boolean isDeleted() {
        return deleted;
    }

    public void markDeleted() {
        deleted = true;
    }
}
