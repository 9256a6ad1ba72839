package io.turnout.management.jsonl;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.SerializedString;
import io.turnout.engine.Event;
import io.turnout.engine.Slice;
import io.turnout.engine.VirtualHost;
import java.io.BufferedOutputStream;
import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;

/** Writes events as JSON Lines, in UTF-8. One thread uses it, and nothing shows until {@link #flush}. */
public final class EventWriter implements Flushable {
    private static final int BUFFER_BYTES = 64 * 1024;
    private static final JsonFactory JSON = new JsonFactoryBuilder()
            .rootValueSeparator((String) null)
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .build();
    private static final SerializableString SEQUENCE = new SerializedString(Names.SEQUENCE);
    private static final SerializableString TIME = new SerializedString(Names.TIME);
    private static final SerializableString EXCHANGE = new SerializedString(Names.EXCHANGE);
    private static final SerializableString KEY = new SerializedString(Names.KEY);
    private static final SerializableString BODY = new SerializedString(Names.BODY);

    private final JsonGenerator json;
    private final Text text;
    private final PropertiesWriter properties;

    /** Writes to a stream, which it never closes. */
    public EventWriter(OutputStream out) throws IOException {
        json = JSON.createGenerator(new BufferedOutputStream(out, BUFFER_BYTES));
        text = new Text(json);
        properties = new PropertiesWriter(json, text);
    }

    /** Writes one line. */
    public void write(Event event) throws IOException {
        json.writeStartObject();
        json.writeFieldName(SEQUENCE);
        json.writeNumber(event.sequence());
        json.writeFieldName(TIME);
        json.writeString(Times.format(event.timeNanos()));
        if (!event.virtualHost().equals(VirtualHost.DEFAULT)) {
            json.writeStringField(Names.VIRTUAL_HOST, event.virtualHost());
        }
        json.writeFieldName(EXCHANGE);
        json.writeString(event.exchange());
        if (event.isPrivate()) {
            json.writeBooleanField(Names.PRIVATE, true);
        }
        write(KEY, Names.KEY_BASE64, event.key());
        properties.write(event.properties());
        write(BODY, Names.BODY_BASE64, event.body());
        json.writeEndObject();
        json.writeRaw('\n');
    }

    @Override
    public void flush() throws IOException {
        json.flush();
    }

    private void write(SerializableString textName, String base64Name, Slice bytes) throws IOException {
        if (text.isUtf8(bytes)) {
            json.writeFieldName(textName);
            text.writeUtf8(bytes);
        } else {
            json.writeFieldName(base64Name);
            text.writeBase64(bytes);
        }
    }
}
