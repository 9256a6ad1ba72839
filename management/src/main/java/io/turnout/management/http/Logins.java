package io.turnout.management.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.channel.ChannelFutureListener;
import io.netty.handler.ssl.SslHandler;
import io.turnout.broker.User;
import io.turnout.broker.Users;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Login;
import io.turnout.transport.common.ServerTls;
import io.turnout.transport.common.WireServer;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Base64;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides who made a request: by what a route added, by its password, or by its client certificate, in that order. */
final class Logins {
    private static final String BASIC = "basic ";
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final WireServer wire;
    private final Users users;
    private final @Nullable ServerTls tls;

    Logins(WireServer wire, Users users, @Nullable ServerTls tls) {
        this.wire = wire;
        this.users = users;
        this.tls = tls;
    }

    CompletableFuture<User> identify(Request request, Routes routes) {
        User known = routes.identify(request).map(users::find).orElse(null);
        if (known != null) {
            return CompletableFuture.completedFuture(admit(request, known));
        }
        String authorization = request.header("authorization");
        if (authorization != null) {
            return check(request, basic(authorization));
        }
        SslHandler handler = request.channel.pipeline().get(SslHandler.class);
        String name = tls == null || handler == null ? null : tls.certificateLogin(handler);
        if (name == null) {
            throw refusal();
        }
        return check(request, Login.certificate(name));
    }

    /** Returns a user as they are now, unless they have been deleted or given another password since. */
    User current(User earlier) {
        User now = users.find(earlier.name());
        if (now == null || !Objects.equals(now.password(), earlier.password())) {
            throw refusal();
        }
        return now;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // these only tidy up
    private CompletableFuture<User> check(Request request, Login login) {
        Login placed = BrowserGuard.isLocal(request) ? login : login.asRelayed();
        CompletableFuture<User> checked = wire.logIn(placed, request.channel.remoteAddress())
                .orTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        ChannelFutureListener abandon = closed -> checked.cancel(false);
        request.channel.closeFuture().addListener(abandon);
        return checked.handle((user, failure) -> {
            request.channel.closeFuture().removeListener(abandon);
            if (failure != null) {
                throw failure instanceof BrokerException || checked.isCancelled() ? refusal() : HttpError.of(failure);
            }
            return user;
        });
    }

    private static User admit(Request request, User user) {
        boolean fromLoopback = request.channel.remoteAddress() instanceof InetSocketAddress remote
                && remote.getAddress().isLoopbackAddress();
        if (user.loopbackOnly() && !(fromLoopback && BrowserGuard.isLocal(request))) {
            throw refusal();
        }
        return user;
    }

    private static Login basic(String authorization) {
        if (!authorization.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
            throw refusal();
        }
        String[] parts;
        try {
            String encoded = authorization.substring(BASIC.length()).strip();
            parts = new String(Base64.getDecoder().decode(encoded), UTF_8).split(":", 2);
        } catch (IllegalArgumentException e) {
            throw refusal();
        }
        return Login.password(parts[0], parts.length == 2 ? parts[1] : "");
    }

    private static HttpError refusal() {
        return new HttpError(401, "Login failed");
    }
}
