package io.turnout.management.accounts;

import io.turnout.broker.PermissionExpression;
import io.turnout.broker.User;
import java.util.Collection;
import java.util.stream.Stream;

/** About how much heap users and virtual hosts take, with their stored forms and a listing of them. */
final class RosterSize {
    private static final int USER = 2000;
    /** The engine gives each virtual host its standard exchanges. */
    private static final int HOST = 32_000;

    private static final int EXPRESSION = 1000;
    /** A compiled expression has a node for every few characters. */
    private static final int PER_EXPRESSION_CHARACTER = 100;

    private static final int TEXT = 64;
    private static final int PER_CHARACTER = 6;

    private RosterSize() {}

    static long of(Roster roster) {
        return roster.users().stream().mapToLong(RosterSize::ofUser).sum()
                + roster.virtualHosts().stream()
                        .map(name -> roster.findHost(name)
                                        .map(host -> ofText(host.description()) + ofTexts(host.tags()))
                                        .orElse(0L)
                                + HOST
                                + ofText(name))
                        .mapToLong(Long::longValue)
                        .sum();
    }

    static Stream<PermissionExpression> expressionsOf(User user) {
        return Stream.concat(
                user.permissions().values().stream()
                        .flatMap(granted -> Stream.of(granted.configure(), granted.write(), granted.read())),
                user.topicPermissions().values().stream()
                        .flatMap(byExchange -> byExchange.values().stream())
                        .flatMap(keys -> Stream.of(keys.write(), keys.read())));
    }

    private static long ofUser(User user) {
        return USER
                + ofText(user.name())
                + ofTexts(user.tags())
                + expressionsOf(user)
                        .mapToLong(expression -> EXPRESSION
                                + (long) PER_EXPRESSION_CHARACTER
                                        * expression.pattern().length())
                        .sum();
    }

    private static long ofTexts(Collection<String> texts) {
        return texts.stream().mapToLong(RosterSize::ofText).sum();
    }

    private static long ofText(String text) {
        return TEXT + (long) PER_CHARACTER * text.length();
    }
}
