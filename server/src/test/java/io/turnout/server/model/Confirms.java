package io.turnout.server.model;

import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** Publishes on a channel, and sorts the messages' ids by the server's answer. */
final class Confirms {
    final Set<Integer> confirmed = ConcurrentHashMap.newKeySet();
    final Set<Integer> refused = ConcurrentHashMap.newKeySet();
    private final ConcurrentSkipListMap<Long, Integer> unanswered = new ConcurrentSkipListMap<>();
    private final Channel channel;

    Confirms(Channel channel) {
        this.channel = channel;
        channel.addConfirmListener(
                (tag, multiple) -> answer(tag, multiple, confirmed), (tag, multiple) -> answer(tag, multiple, refused));
    }

    void publish(String exchange, String key, Message message) throws IOException {
        unanswered.put(channel.getNextPublishSeqNo(), message.id());
        channel.basicPublish(exchange, key, message.properties(), message.body());
    }

    /** Waits for all answers. */
    void finish() throws Exception {
        channel.waitForConfirms(Node.PATIENCE.toMillis());
        channel.close();
    }

    private void answer(long tag, boolean multiple, Set<Integer> answer) {
        Map<Long, Integer> answered = unanswered.subMap(multiple ? 0 : tag, true, tag, true);
        answer.addAll(answered.values());
        answered.clear();
    }
}
