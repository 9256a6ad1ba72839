package io.turnout.engine.internal.dispatch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An engine's mailboxes, each from when its first member joins until its last is done. One that is closing has lost its
 * bindings, is sealed once it has been given the events routed before that, and ends when those have been taken.
 *
 * <p>Membership is guarded by the dispatcher's monitor. Members are woken outside it, as that may run a user's executor.
 */
final class Feeds {
    private final Dispatcher dispatcher;
    private final Set<Feed> all = ConcurrentHashMap.newKeySet();
    private final Set<Feed> awaitingSeal = ConcurrentHashMap.newKeySet();
    /** The groups that can be joined. */
    private final Map<String, Feed> groups = new HashMap<>();

    private final Consumer<Feed> reportStall;
    private volatile @Nullable Feeder feeder;

    Feeds(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
        reportStall = feed -> feed.reportStall(dispatcher.options.stallWarning().toMillis());
    }

    List<Member> members() {
        return all.stream().flatMap(feed -> feed.mailbox.members().stream()).toList();
    }

    void reportStalls() {
        all.forEach(reportStall);
    }

    /** Call under the dispatcher's monitor. */
    Member join(SubscriptionPlan plan, Runnable wake, @Nullable Worker worker) {
        Feed group = groups.get(plan.group());
        if (group != null) {
            if (!plan.canShareRingWith(group.mailbox.plan)) {
                throw new IllegalArgumentException(
                        "group '" + plan.group() + "' exists with other bindings, capacity, policy or keying");
            }
            return group.mailbox.join(new Member(dispatcher, plan.name(), group, wake, worker));
        }
        if (feeder == null) {
            feeder = dispatcher.startFeeder(this::sealWhatIsSupplied);
        }
        Feed feed = new Feed(dispatcher, new Mailbox(plan, sameGroupByKey(plan), feeder.worker::wake), feeder);
        Member member = feed.mailbox.join(new Member(dispatcher, plan.name(), feed, wake, worker));
        all.add(feed);
        plan.bindOrClose(feed.destination, member::detach);
        if (plan.group() != null) {
            groups.put(plan.group(), feed);
        }
        return member;
    }

    /** Hands the member's events to the rest of its group, or starts to close the mailbox if there is no other. */
    void close(Feed feed, Member member) {
        synchronized (dispatcher) { // held throughout, or members that close together could each count on another
            if (feed.mailbox.hasOnly(member)) {
                unbind(feed);
                feed.mailbox.unblockUpTo(Long.MAX_VALUE);
                awaitingSeal.add(feed);
                return;
            }
            member.stopThread();
            feed.mailbox.leave(member);
        }
        feed.mailbox.wakeMembersWithWork();
    }

    /** Seals a closing mailbox if nothing is on its way there any more, and returns whether it is sealed. */
    boolean sealIfSupplied(Feed feed) {
        if (!feed.mailbox.isSealed() && !feed.intake.isEmptyAfter(feed.mailbox.lastReceived())) {
            return false;
        }
        if (awaitingSeal.contains(feed)) {
            seal(feed);
            feed.mailbox.members().forEach(Member::wake);
            if (!feed.mailbox.hasThread()) {
                forget(feed); // a poller keeps its events by itself
            }
        }
        return true;
    }

    /** Takes the member out at once. If it is the last, all that waits for it is counted as dropped. */
    void leave(Feed feed, Member member) {
        boolean last;
        synchronized (dispatcher) {
            if (feed.mailbox.hasOnly(member)) {
                unbind(feed);
                seal(feed);
            }
            last = feed.mailbox.leave(member);
        }
        if (last) {
            forget(feed);
        }
        feed.mailbox.wakeMembersWithWork();
    }

    /** Seals every mailbox, and ends the members that have a thread. The others keep their events. */
    void stop() {
        all.forEach(feed -> feed.mailbox.seal(feed.intake));
        for (Member member : members()) {
            if (member.hasThread()) {
                member.detach();
            }
            member.wake();
        }
    }

    /** Tells whether the engine's threads are done with every event up to this sequence. */
    boolean hasHandled(long sequence) {
        Feeder running = feeder;
        if (running != null && running.position() < sequence) {
            return false;
        }
        for (Feed feed : all) {
            if (!feed.hasSupplied(sequence)) {
                if (feed.mailbox.hasPoller() && feed.mailbox.hasThread()) {
                    feed.mailbox.unblockUpTo(sequence); // the poller's keys may fill it, and keep the others' out
                }
                return false;
            }
            if (!feed.mailbox.hasHandled(sequence)) {
                return false;
            }
        }
        return true;
    }

    void unblockPollersUpTo(long sequence) {
        all.stream().filter(feed -> feed.mailbox.hasPoller()).forEach(feed -> feed.mailbox.unblockUpTo(sequence));
    }

    private void sealWhatIsSupplied() {
        if (!awaitingSeal.isEmpty()) {
            awaitingSeal.forEach(this::sealIfSupplied);
        }
    }

    private void unbind(Feed feed) {
        groups.remove(feed.mailbox.plan.group(), feed);
        feed.intake.unbind();
    }

    private void seal(Feed feed) {
        feed.mailbox.seal(feed.intake);
        awaitingSeal.remove(feed);
        Objects.requireNonNull(feeder).remove(feed);
    }

    private void forget(Feed feed) {
        List<Mailbox> successors;
        synchronized (dispatcher) {
            all.remove(feed);
            successors = sameGroupByKey(feed.mailbox.plan);
        }
        for (Mailbox successor : successors) {
            successor.forgetPredecessor(feed.mailbox);
            successor.wakeMembersWithWork();
        }
    }

    private List<Mailbox> sameGroupByKey(SubscriptionPlan plan) {
        if (!plan.byKey()) {
            return List.of();
        }
        return all.stream()
                .map(feed -> feed.mailbox)
                .filter(other -> other.plan.byKey() && Objects.equals(other.plan.group(), plan.group()))
                .toList();
    }
}
