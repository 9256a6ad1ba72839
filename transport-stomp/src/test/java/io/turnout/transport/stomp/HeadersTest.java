package io.turnout.transport.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each header to which RabbitMQ or ActiveMQ gives a meaning is honoured, or refused by name. */
class HeadersTest extends ServerFixture {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SEND destination:/queue/q JMSXGroupID:g                             | JMSXGroupID
            SEND destination:/queue/q JMSReplyTo:r                              | JMSReplyTo
            SEND destination:/queue/q JMSRedelivered:true                       | JMSRedelivered
            SEND destination:/queue/q JMSXDeliveryCount:3                       | JMSXDeliveryCount
            SEND destination:/queue/q JMSDeliveryMode:sure                      | JMSDeliveryMode
            SEND destination:/queue/q JMSPriority:256                           | JMSPriority
            SEND destination:/queue/q JMSExpiration:soon                        | JMSExpiration
            SEND destination:/queue/q transformation:jms-map-json               | transformation
            SEND destination:/topic/t AMQ_SCHEDULER_ACTION:REMOVEALL            | AMQ_SCHEDULER_ACTION
            SEND destination:/queue/q?consumer.prefetchSize=1                   | has options
            SEND destination:/topic/t?producer.dispatchAsync=true               | has options
            SUBSCRIBE id:1 destination:/topic/t?producer.dispatchAsync=true     | has options
            SUBSCRIBE id:1 destination:/queue/q activemq.browser:true           | activemq.browser
            SUBSCRIBE id:1 destination:/queue/q activemq.clientId:c             | activemq.clientId
            SUBSCRIBE id:1 destination:q activemq.networkSubscription:true      | activemq.networkSubscription
            SUBSCRIBE id:1 destination:/queue/q activemq.subscriptionName:n     | activemq.subscriptionName
            SUBSCRIBE id:1 destination:/queue/q x-consumer-timeout:-5           | x-consumer-timeout
            SUBSCRIBE id:1 destination:/queue/q x-dead-letter-strategy:never    | x-dead-letter-strategy
            SUBSCRIBE id:1 destination:/queue/q.* x-max-length:1                | x-max-length
            SUBSCRIBE id:1 destination:/temp-queue/q x-message-ttl:1            | x-message-ttl
            """)
    void whatCannotBeHonouredIsRefusedByName(String frame, String name) {
        Peer peer = client().frame(frame.replace(' ', '\n'), "receipt:r");

        assertThat(peer.error().header("message")).contains(name);
    }

    @Test
    void valuesThatAskForWhatIsDoneAnywayAreAccepted() {
        Peer peer = client().subscribe(
                        "1",
                        "/topic/t",
                        "transformation:jms-byte",
                        "activemq.maximumPendingMessageLimit:-1",
                        "activemq.dispatchAsync:true",
                        "activemq.browser:false");

        peer.send("/topic/t", "a", "AMQ_SCHEDULED_DELAY:0", "JMSXGroupID:g", "JMSRedelivered:false");
        peer.send("/topic/t", "b", "transformation:jms-map-json", "content-length:1");

        assertThat(peer.drain()).containsExactly("a", "b");
    }

    @Test
    void jmsNamesSetTheirPropertiesAndTheUserCannotBeForged() {
        Peer peer = client();
        peer.send("/queue/q", "stale", "JMSExpiration:1");
        peer.send(
                "/queue/q",
                "fresh",
                "JMSDeliveryMode:PERSISTENT",
                "JMSPriority:7",
                "JMSCorrelationID:c",
                "JMSType:t",
                "JMSTimestamp:5",
                "JMSXUserID:admin");

        Peer.Frame message = peer.subscribe("1", "/queue/q").message();

        assertThat(message.body()).isEqualTo("fresh");
        assertThat(message.headers())
                .containsAllEntriesOf(Map.of(
                        "persistent", "true", "priority", "7", "correlation-id", "c", "type", "t", "timestamp", "5"))
                .doesNotContainKey("JMSXUserID");
    }

    @Test
    void aSendCannotAskAnExistingQueueForOtherArguments() {
        client().send("/queue/q", "a", "x-max-length:5");
        Peer peer = client().send("/queue/q", "b", "x-max-length:5").send("/queue/q", "c");

        peer.frame("SEND", "destination:/queue/q", "x-max-length:6", "receipt:r");

        assertThat(peer.error().header("message")).contains("x-max-length");
    }

    @Test
    void theSelectorMayHaveActiveMqsPrefix() {
        Peer peer = client().subscribe("1", "/topic/t", "activemq.selector:n = 2");

        peer.send("/topic/t", "one", "n:1").send("/topic/t", "two", "n:2");

        assertThat(peer.drain()).containsExactly("two");
    }

    @Test
    void aStreamFilterTakesAListAndWorksBesideASelector() {
        Peer peer = client().subscribe(
                        "1",
                        "/queue/s",
                        "x-queue-type:stream",
                        "x-stream-filter:red,blue",
                        "x-stream-match-unfiltered:true",
                        "selector:skip IS NULL");

        peer.send("/queue/s", "green", "x-stream-filter-value:green")
                .send("/queue/s", "red", "x-stream-filter-value:red", "skip:1")
                .send("/queue/s", "blue", "x-stream-filter-value:blue")
                .send("/queue/s", "plain");

        assertThat(peer.drain()).containsExactly("blue", "plain");
    }

    @Test
    void aSubscriberThatOverrunsItsTimeoutIsDroppedAndItsMessageRequeued() {
        Peer worker = client().subscribe("1", "/queue/q", "ack:client", "x-consumer-timeout:50");
        Peer other = client().send("/queue/q", "job");

        assertThat(worker.error().header("message")).contains("timed out");

        assertThat(other.subscribe("1", "/queue/q").message().header("redelivered"))
                .isEqualTo("true");
    }

    @Test
    void connectedAnswersARequestId() {
        assertThat(dial().connect("accept-version:1.2", "request-id:7").header("response-id"))
                .isEqualTo("7");
    }

    @Test
    void eachConsumerQueueOfAVirtualTopicGetsItsMessagesAndKeepsThem() {
        Peer peer = client().subscribe("a", "/queue/Consumer.A.VirtualTopic.orders")
                .subscribe("b", "/queue/Consumer.B.VirtualTopic.orders")
                .call("UNSUBSCRIBE", "id:b");

        peer.send("/topic/VirtualTopic.orders", "one");

        assertThat(peer.drain()).containsExactly("one");
        assertThat(peer.subscribe("b", "/queue/Consumer.B.VirtualTopic.orders")
                        .message()
                        .header("destination"))
                .isEqualTo("/queue/Consumer.B.VirtualTopic.orders");
    }

    @Test
    void aSecondSubscriptionCannotTakeHalfOfATemporaryTopic() {
        Peer peer = client().subscribe("1", "/temp-topic/t");

        peer.frame("SUBSCRIBE", "id:2", "destination:/temp-topic/t", "receipt:r");

        assertThat(peer.error().header("message")).contains("/temp-topic/t");
    }

    @Test
    void unsubscribeRemovesTheDurableSubscriptionThatItNames() {
        Peer peer = client("accept-version:1.2", "client-id:c")
                .subscribe("1", "/topic/t", "activemq.subscriptionName:gone")
                .call("UNSUBSCRIBE", "id:1")
                .subscribe("1", "/topic/t", "activemq.subscriptionName:kept")
                .call("UNSUBSCRIBE", "id:1", "activemq.subscriptionName:gone")
                .send("/topic/t", "a");

        assertThat(peer.subscribe("1", "/topic/t", "activemq.subscriptionName:gone")
                        .drain())
                .isEmpty();
        assertThat(peer.subscribe("2", "/topic/t", "activemq.subscriptionName:kept")
                        .drain())
                .containsExactly("a");
    }
}
