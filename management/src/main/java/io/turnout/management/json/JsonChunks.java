package io.turnout.management.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a value a chunk at a time. A {@link Stream}, whether it is the value or a field of a {@link Document} that is,
 * becomes an array, and is read only as far as each chunk needs. One thread uses it at a time.
 */
public final class JsonChunks {
    private final ByteArrayBuilder buffer = new ByteArrayBuilder();
    private final Deque<Iterator<?>> open = new ArrayDeque<>();
    private final JsonGenerator json;
    private @Nullable Iterator<String> text;

    public JsonChunks(Object value) {
        try {
            json = StrictJson.generator(buffer);
            begin(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public boolean hasMore() {
        return text != null || !open.isEmpty();
    }

    /** Returns at least this many bytes, unless the value ends first. */
    public byte[] next(int bytes) {
        try {
            while (hasMore() && buffer.size() < bytes) {
                if (text != null) {
                    stepText(text);
                } else {
                    step(open.element());
                }
            }
            json.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        byte[] chunk = buffer.toByteArray();
        buffer.reset();
        return chunk;
    }

    private void step(Iterator<?> innermost) throws IOException {
        boolean inArray = json.getOutputContext().inArray();
        if (!innermost.hasNext()) {
            open.pop();
            if (inArray) {
                json.writeEndArray();
            } else {
                json.writeEndObject();
            }
        } else if (inArray) {
            begin(innermost.next());
        } else {
            Map.Entry<?, ?> field = (Map.Entry<?, ?>) innermost.next();
            json.writeFieldName(field.getKey().toString());
            begin(field.getValue());
        }
    }

    private void stepText(Iterator<String> pieces) throws IOException {
        if (pieces.hasNext()) {
            char[] escaped = JsonStringEncoder.getInstance().quoteAsString(pieces.next());
            json.writeRaw(escaped, 0, escaped.length);
        } else {
            json.writeRaw('"');
            text = null;
        }
    }

    private void begin(@Nullable Object value) throws IOException {
        if (value instanceof Stream<?> items) {
            json.writeStartArray();
            open.push(items.iterator());
        } else if (value instanceof Document document) {
            json.writeStartObject();
            open.push(document.entrySet().iterator());
        } else if (value instanceof LongText pieces) {
            json.writeRawValue("\"");
            text = pieces.pieces();
        } else {
            json.writeObject(value);
        }
    }
}
