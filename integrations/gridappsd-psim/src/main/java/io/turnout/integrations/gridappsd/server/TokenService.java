package io.turnout.integrations.gridappsd.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.broker.LoginHook;
import io.turnout.broker.MessageHook;
import io.turnout.broker.Publication;
import io.turnout.broker.Users;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.PropertiesBuilder;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * GridAPPS-D's token login, for one server:
 *
 * <pre>{@code
 * TokenService tokens = new TokenService(users);
 * WireServer.builder(engine).users(users).loginHook(tokens).messageHook(tokens)
 * }</pre>
 *
 * <p>A client sends its credentials to the token topic, logs in again with the token that it gets back, and puts that
 * token in every message. None of these goes any further: the request and its answer stay on the client's connection,
 * and {@code GOSS_SUBJECT} travels on as the sender's user name.
 */
public final class TokenService implements LoginHook, MessageHook {
    private static final Slice TOKEN_TOPIC = Slice.of("pnnl.goss.token.topic");
    private static final Slice SUBJECT = Slice.of("GOSS_SUBJECT");
    private static final String SUBJECT_NAME = SUBJECT.toString();
    private static final String REPLY_QUEUE_PREFIX = "temp.token_resp.";
    private static final String REFUSAL = "authentication failed";

    private final Users users;
    private final Tokens tokens;
    private final EventProperties properties = new EventProperties();
    private final PropertiesBuilder rewritten = new PropertiesBuilder();

    /** Creates a service whose tokens end with it. */
    public TokenService(Users users) {
        this(users, new Tokens(TokenKey.generate(), Clock.systemUTC()));
    }

    private TokenService(Users users, Tokens tokens) {
        this.users = users;
        this.tokens = tokens;
    }

    /**
     * Creates a service whose tokens outlive a restart, as they must for a client to reconnect: it never asks for
     * another. A missing file is created, for its owner alone.
     *
     * @throws java.io.UncheckedIOException if the file cannot be read or written, or holds no key
     */
    public static TokenService withKeyFile(Users users, Path file) {
        return new TokenService(users, new Tokens(TokenKey.keptIn(file), Clock.systemUTC()));
    }

    @Override
    public @Nullable String identify(String login, String password) {
        Credentials credentials = password.isEmpty() ? tokens.open(login) : null;
        return credentials != null && areValid(credentials) ? credentials.user() : null;
    }

    @Override
    public boolean onPublish(Publication message) {
        properties.wrap(message.properties());
        if (message.key().contentEquals(TOKEN_TOPIC)) {
            answer(message);
            return false;
        }
        if (properties.headers().get(SUBJECT) != null) {
            message.replaceProperties(rewritten
                    .from(properties)
                    .header(SUBJECT_NAME, message.user().name())
                    .encoded());
        }
        return true;
    }

    private void answer(Publication request) {
        Slice replyTo = properties.replyTo();
        if (replyTo == null) {
            return;
        }
        String queue = replyTo.toString();
        Credentials credentials = credentialsIn(request);
        String answer = credentials != null && areValid(credentials) ? tokens.seal(credentials) : REFUSAL;
        if (request.replyPrivately(queue, new Slice(), Slice.of(answer)) && queue.startsWith(REPLY_QUEUE_PREFIX)) {
            request.deleteWhenUnused(queue); // the client makes one for each login, and never removes it
        }
    }

    /** Takes only the connection's own user, so that the topic is no way to try out the passwords of others. */
    private static @Nullable Credentials credentialsIn(Publication request) {
        String user = request.user().name();
        try {
            String text =
                    new String(Base64.getMimeDecoder().decode(request.body().toArray()), UTF_8);
            return text.startsWith(user + ":") ? new Credentials(user, text.substring(user.length() + 1)) : null;
        } catch (IllegalArgumentException notBase64) {
            return null;
        }
    }

    private boolean areValid(Credentials credentials) {
        return users.verify(credentials.user(), credentials.password()) != null;
    }
}
