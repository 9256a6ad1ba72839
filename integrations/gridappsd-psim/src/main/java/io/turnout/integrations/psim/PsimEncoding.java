package io.turnout.integrations.psim;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.spi.Json;

/** The two forms of a {@link PsimEvent}'s body. */
public enum PsimEncoding {
    /** {@code {"Type":"MACRO","Id":"1","Action":"RUN","Params":{}}}. */
    JSON("application/json"),
    /** {@code MACRO|1|RUN}, under PSIM's own spelling of the content type. */
    TEXT("plain/text");

    private final String contentType;

    PsimEncoding(String contentType) {
        this.contentType = contentType;
    }

    public String contentType() {
        return contentType;
    }

    /**
     * Returns an event's body.
     *
     * @throws IllegalArgumentException if text cannot hold it, as when it has parameters or a bar in a field
     */
    public byte[] encode(PsimEvent event) {
        if (this == JSON) {
            ObjectNode json = Json.object()
                    .put("Type", event.type())
                    .put("Id", event.id())
                    .put("Action", event.action());
            return Json.bytes(json.set("Params", Json.tree(event.params())));
        }
        byte[] text = (event.type() + "|" + event.id() + "|" + event.action()).getBytes(UTF_8);
        if (!readsAs(text, event)) {
            throw new IllegalArgumentException("TYPE|ID|EVENT cannot hold parameters, bars, outer spaces or what would"
                    + " read as something else; send " + event + " as JSON");
        }
        return text;
    }

    Message message(Destination to, PsimEvent event) {
        return Message.of(to, encode(event))
                .with(properties -> properties.contentType(contentType).persistent(true));
    }

    private static boolean readsAs(byte[] text, PsimEvent event) {
        try {
            return PsimEvent.parse(text).equals(event);
        } catch (IllegalArgumentException unreadable) {
            return false;
        }
    }
}
