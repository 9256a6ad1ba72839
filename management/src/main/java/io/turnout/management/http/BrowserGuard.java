package io.turnout.management.http;

import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.NetUtil;
import io.turnout.transport.common.socket.Relays;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps other sites' pages out. Any page that a user visits can send requests here from inside their machine: under its
 * own origin, or under its own host name once it has pointed that at this address.
 */
public final class BrowserGuard {
    private static final Pattern HOST = Pattern.compile("(\\[[0-9a-f:.]+]|[a-z0-9._-]+)(:\\d{1,5})?");
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]");

    private final Set<String> allowed;

    /** Takes the names under which the server is reached. */
    public BrowserGuard(List<String> allowedHosts) {
        allowed = Set.copyOf(checked(allowedHosts));
    }

    /**
     * Returns the names as they are compared.
     *
     * @throws IllegalArgumentException if one is not a host name, with or without a port
     */
    public static List<String> checked(List<String> allowedHosts) {
        List<String> names = allowedHosts.stream().map(BrowserGuard::lowered).toList();
        for (String name : names) {
            if (!HOST.matcher(name).matches()) {
                throw new IllegalArgumentException("an allowed host looks like mq.example, not '" + name + "'");
            }
        }
        return names;
    }

    /** Tells whether a request from loopback began on this machine, and not at a proxy's far side. */
    static boolean isLocal(Request request) {
        return LOOPBACK.matcher(nameIn(authority(request))).matches()
                && Relays.PROXY_HEADERS.stream().noneMatch(request.head.headers()::contains);
    }

    void check(Request request) {
        String authority = authority(request);
        String name = nameIn(authority);
        boolean known = name.equals("localhost")
                || NetUtil.isValidIpV4Address(name)
                || NetUtil.isValidIpV6Address(name)
                || allowed.contains(name)
                || allowed.contains(authority);
        if (!known && (!allowed.isEmpty() || isPlainLoopback(request))) {
            throw new HttpError(403, "the host '" + name + "' is not among this server's allowed-hosts");
        }
        String origin = request.header("origin");
        if (origin == null ? isLedFromElsewhere(request) : !isOwn(origin, authority)) {
            throw new HttpError(403, "requests from another site's page are refused");
        }
    }

    private boolean isOwn(String origin, String authority) {
        String page = lowered(origin).replaceFirst("^https?://", "");
        return page.equals(authority) || allowed.contains(page);
    }

    /** Links and images send no origin, yet may carry a password. Another site may link to the front page only. */
    private static boolean isLedFromElsewhere(Request request) {
        String site = request.header("sec-fetch-site");
        return site != null && site.endsWith("-site") && !request.segments.isEmpty();
    }

    /** Over TLS a browser checks the name itself, and beyond loopback the server cannot know its own names. */
    private static boolean isPlainLoopback(Request request) {
        return !request.isSecure()
                && request.channel.localAddress() instanceof InetSocketAddress local
                && local.getAddress().isLoopbackAddress();
    }

    /** Some load balancers' checks speak HTTP/1.0 and name no host. No browser does. */
    private static String authority(Request request) {
        List<String> hosts = request.head.headers().getAll("host");
        if (hosts.isEmpty() && request.head.protocolVersion().equals(HttpVersion.HTTP_1_0)) {
            return "0.0.0.0";
        } else if (hosts.size() != 1) {
            throw new HttpError(400, "a request needs one Host header");
        }
        return lowered(hosts.get(0));
    }

    private static String nameIn(String authority) {
        Matcher parts = HOST.matcher(authority);
        if (!parts.matches()) {
            throw new HttpError(400, "the Host header is not a host name");
        }
        return parts.group(1);
    }

    private static String lowered(String text) {
        return text.strip().toLowerCase(Locale.ROOT);
    }
}
