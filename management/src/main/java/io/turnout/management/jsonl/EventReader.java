package io.turnout.management.jsonl;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** Reads events from JSON Lines, as they arrive and in constant memory. */
public final class EventReader {
    private final JsonFactory factory;
    private final int maxBodyBytes;

    /** Creates a reader that refuses, without holding it, a string far longer than the largest body needs. */
    public EventReader(int maxBodyBytes) {
        this.maxBodyBytes = maxBodyBytes;
        int base64Length = (maxBodyBytes / 3 + 1) * 4;
        factory = new JsonFactoryBuilder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(Math.max(base64Length, 1 << 20))
                        .build())
                .build();
    }

    /**
     * Gives each event to the consumer, and closes the stream.
     *
     * @throws BadLineException at the first line that is no event, or for which the consumer throws
     *     {@link IllegalArgumentException}
     */
    public void read(InputStream in, Consumer<EventLine> consumer) throws IOException {
        try (JsonParser json = open(in)) {
            LineParser parser = new LineParser(json);
            while (true) {
                int line = 0;
                try {
                    if (json.nextToken() == null) {
                        return;
                    }
                    line = json.currentTokenLocation().getLineNr();
                    consumer.accept(parser.parse());
                } catch (IllegalArgumentException | JsonProcessingException | CharConversionException e) {
                    int reached = json.currentLocation().getLineNr();
                    throw new BadLineException(line == 0 ? reached : line, describe(e, line != 0 && reached > line), e);
                }
            }
        }
    }

    private JsonParser open(InputStream in) throws IOException {
        try {
            return factory.createParser(in);
        } catch (CharConversionException e) { // the first bytes decide the encoding
            in.close();
            throw new BadLineException(1, "the file does not start as text does; save it as UTF-8", e);
        }
    }

    private String describe(Exception fault, boolean pastTheLine) {
        if (fault instanceof StreamConstraintsException) {
            return "a value is too long or nested too deep; the limit on a body is " + maxBodyBytes + " bytes";
        }
        if (!(fault instanceof JsonProcessingException syntax)) {
            return String.valueOf(fault.getMessage());
        }
        String problem = syntax.getOriginalMessage();
        if (problem.startsWith("Invalid UTF-8")) {
            return "the text is not UTF-8 (" + problem + "); save the file as UTF-8";
        }
        if (problem.startsWith("Illegal character ((CTRL-CHAR, code 31))")) {
            return "not valid JSON: it starts as gzip does; decompress it first";
        }
        if (pastTheLine || syntax instanceof JsonEOFException || problem.startsWith("Unexpected end-of-input")) {
            return "not valid JSON: the line ends before its object does";
        }
        // Jackson goes on to advise its own settings, which our users cannot change.
        return "not valid JSON: "
                + problem.replaceAll(
                        "(?s)(: enable `| \\(not recognized as| \\(for root| \\(for Object| \\(for Array).*", "");
    }
}
