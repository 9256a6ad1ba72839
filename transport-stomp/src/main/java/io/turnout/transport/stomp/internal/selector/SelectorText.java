package io.turnout.transport.stomp.internal.selector;

import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.EOF;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.ESCAPE;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.ID;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.LIKE;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.NOT;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.QUOTED_ID;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.STRING_LITERAL;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.XPATH;
import static org.apache.activemq.artemis.selector.strict.StrictParserConstants.XQUERY;

import io.turnout.codec.stomp.StompException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.activemq.artemis.selector.strict.SimpleCharStream;
import org.apache.activemq.artemis.selector.strict.StrictParserTokenManager;
import org.apache.activemq.artemis.selector.strict.Token;
import org.apache.activemq.artemis.selector.strict.TokenMgrError;
import org.jspecify.annotations.Nullable;

/**
 * Makes a client's selector safe for the event loop that all clients share. It bounds size and nesting, refuses XPath,
 * and takes each LIKE out of the library's hands, where {@code '%a%a%a%a%a%a%b'} can backtrack for hours.
 */
final class SelectorText {
    private static final int MAX_LENGTH = 4096;
    private static final int MAX_TOKENS = 512;
    private static final int MAX_DEPTH = 16;

    private final List<Token> tokens = new ArrayList<>();
    private final StringJoiner rewritten = new StringJoiner(" ");
    private final Map<String, Like> likes = new HashMap<>();

    /** A LIKE, which the rewritten selector sees as a boolean header. */
    record Like(String header, Matcher matcher) {
        @Nullable
        Boolean test(@Nullable Object value) {
            if (value == null) {
                return null;
            }
            return value instanceof String text && matcher.reset(text).matches();
        }
    }

    SelectorText(String source) {
        if (source.length() > MAX_LENGTH) {
            throw invalid("it is over the limit of " + MAX_LENGTH + " characters");
        }
        tokenize(source);
        for (int at = 0; at < tokens.size(); ) {
            boolean negated = is(at + 1, NOT);
            int like = negated ? at + 2 : at + 1;
            if ((is(at, ID) || is(at, QUOTED_ID)) && is(like, LIKE) && is(like + 1, STRING_LITERAL)) {
                boolean escapes = is(like + 2, ESCAPE) && is(like + 3, STRING_LITERAL);
                String name = "like " + likes.size();
                likes.put(name, new Like(valueAt(at), compile(valueAt(like + 1), escapes ? valueAt(like + 3) : null)));
                rewritten.add((negated ? "(NOT \"" : "(\"") + name + "\")");
                at = like + (escapes ? 4 : 2);
            } else if (is(at, LIKE)) {
                throw invalid("LIKE needs a header's name before it and a string after it");
            } else {
                rewritten.add(tokens.get(at++).image);
            }
        }
    }

    static StompException invalid(String cause) {
        return new StompException(
                "the selector is not valid: " + cause.lines().findFirst().orElse(""));
    }

    String rewritten() {
        return rewritten.toString();
    }

    @Nullable
    Like like(String name) {
        return likes.get(name);
    }

    private void tokenize(String source) {
        var lexer = new StrictParserTokenManager(new SimpleCharStream(new StringReader(source)));
        int depth = 0;
        try {
            for (Token token = lexer.getNextToken(); token.kind != EOF; token = lexer.getNextToken()) {
                depth += token.image.equals("(") ? 1 : token.image.equals(")") ? -1 : 0;
                if (token.kind == XPATH || token.kind == XQUERY) {
                    throw invalid("XPATH and XQUERY are not supported");
                }
                if (depth > MAX_DEPTH || tokens.size() == MAX_TOKENS) {
                    throw invalid("it is over the limit of " + MAX_TOKENS + " tokens or " + MAX_DEPTH + " levels");
                }
                tokens.add(token);
            }
        } catch (TokenMgrError e) {
            throw invalid(String.valueOf(e.getMessage()));
        }
    }

    private boolean is(int index, int kind) {
        return index < tokens.size() && tokens.get(index).kind == kind;
    }

    private String valueAt(int index) {
        String image = tokens.get(index).image;
        if (is(index, ID)) {
            return image;
        }
        String quote = image.substring(0, 1);
        return image.substring(1, image.length() - 1).replace(quote + quote, quote);
    }

    /** Each run between two {@code %} is matched where it first can be, and never tried again. */
    private static Matcher compile(String like, @Nullable String escape) {
        if (escape != null && escape.length() != 1) {
            throw invalid("ESCAPE takes one character");
        }
        StringBuilder regex = new StringBuilder("(?>");
        int[] points = like.codePoints().toArray();
        for (int at = 0; at < points.length; at++) {
            boolean escaped = escape != null && points[at] == escape.charAt(0) && at + 1 < points.length;
            int point = points[escaped ? ++at : at];
            if (!escaped && point == '%') {
                regex.append(")(?>.*?");
            } else {
                regex.append(!escaped && point == '_' ? "." : "\\x{" + Integer.toHexString(point) + "}");
            }
        }
        return Pattern.compile(regex + "\\z)", Pattern.DOTALL).matcher("");
    }
}
