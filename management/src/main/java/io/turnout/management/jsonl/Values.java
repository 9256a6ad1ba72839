package io.turnout.management.jsonl;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonParser.NumberType;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Base64;

/** Takes the parser's current value as one type, or says what it is instead. */
final class Values {
    private static final int LONGEST_QUOTE = 60;

    private Values() {}

    static String text(JsonParser json) throws IOException {
        require(json, JsonToken.VALUE_STRING, "a string");
        return json.getText();
    }

    static boolean bool(JsonParser json) throws IOException {
        if (json.currentToken() != JsonToken.VALUE_TRUE) {
            require(json, JsonToken.VALUE_FALSE, "true or false");
        }
        return json.getBooleanValue();
    }

    static byte[] base64(JsonParser json) throws IOException {
        String text = text(json);
        try {
            return Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(quote(text) + " is not base 64", e);
        }
    }

    static long integer(JsonParser json, long least, long most) throws IOException {
        // A data frame writes 3.0 for 3 in a column that has gaps.
        if (!json.hasToken(JsonToken.VALUE_NUMBER_FLOAT) || !json.getText().matches("-?\\d{1,15}\\.0+")) {
            require(json, JsonToken.VALUE_NUMBER_INT, "a whole number");
        }
        if (json.getNumberType() == NumberType.BIG_INTEGER
                || json.getLongValue() < least
                || json.getLongValue() > most) {
            throw new IllegalArgumentException("expected " + least + " to " + most + ", not " + quote(json.getText()));
        }
        return json.getLongValue();
    }

    static void require(JsonParser json, JsonToken token, String description) throws IOException {
        if (!json.hasToken(token)) {
            throw new IllegalArgumentException("expected " + description + ", not " + describe(json));
        }
    }

    /** Shows a piece of the input in a message, shortened and on one line. */
    static String quote(String text) {
        String start = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
        return '"' + start.replaceAll("\\p{Cc}", "?") + '"';
    }

    private static String describe(JsonParser json) throws IOException {
        return switch (json.currentToken()) {
            case START_OBJECT -> "an object";
            case START_ARRAY -> "an array";
            case VALUE_STRING -> "the string " + quote(json.getText());
            default -> json.getText();
        };
    }
}
