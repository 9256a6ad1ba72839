package io.turnout.management.jsonl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.bytes.Slices;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** Tells text from other bytes, and writes each. */
final class Text {
    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private final CharBuffer discarded = CharBuffer.allocate(4096);
    private final JsonGenerator json;

    Text(JsonGenerator json) {
        this.json = json;
    }

    boolean isUtf8(Slice slice) {
        ByteBuffer bytes = ByteBuffer.wrap(Slices.array(slice), Slices.offset(slice), slice.length());
        decoder.reset();
        CoderResult result;
        do {
            result = decoder.decode(bytes, discarded.clear(), true);
        } while (result.isOverflow());
        return !result.isError();
    }

    void writeUtf8(Slice slice) throws IOException {
        json.writeUTF8String(Slices.array(slice), Slices.offset(slice), slice.length());
    }

    void writeBase64(Slice slice) throws IOException {
        json.writeBinary(Slices.array(slice), Slices.offset(slice), slice.length());
    }
}
