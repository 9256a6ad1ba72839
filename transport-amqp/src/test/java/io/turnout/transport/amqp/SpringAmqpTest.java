package io.turnout.transport.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.amqp.AmqpRejectAndDontRequeueException;
import org.springframework.amqp.core.BindingBuilder;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.Queue;
import org.springframework.amqp.core.QueueBuilder;
import org.springframework.amqp.core.TopicExchange;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.connection.CorrelationData;
import org.springframework.amqp.rabbit.core.RabbitAdmin;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.adapter.MessageListenerAdapter;
import org.springframework.amqp.rabbit.listener.adapter.ReplyingMessageListener;

class SpringAmqpTest {
    private static final long PATIENCE_MILLIS = Contract.PATIENCE_SECONDS * 1000L;

    private final TestServer server = new TestServer();
    private final CachingConnectionFactory factory = new CachingConnectionFactory(Contract.factory(server.port()));
    private final RabbitTemplate template = new RabbitTemplate(factory);
    private final SimpleMessageListenerContainer container = new SimpleMessageListenerContainer(factory);

    @BeforeEach
    void declare() {
        factory.setPublisherConfirmType(CachingConnectionFactory.ConfirmType.CORRELATED);
        factory.setPublisherReturns(true);
        template.setReplyTimeout(PATIENCE_MILLIS);
        container.setReceiveTimeout(50);
        RabbitAdmin admin = new RabbitAdmin(factory);
        TopicExchange orders = new TopicExchange("orders");
        Queue work = QueueBuilder.durable("work")
                .quorum()
                .deadLetterExchange("")
                .deadLetterRoutingKey("failed")
                .build();
        admin.declareExchange(orders);
        admin.declareQueue(work);
        admin.declareQueue(new Queue("failed"));
        admin.declareBinding(BindingBuilder.bind(work).to(orders).with("order.*"));
        container.setQueues(work);
    }

    @AfterEach
    void stop() {
        container.stop();
        template.destroy();
        factory.destroy();
        server.close();
    }

    @Test
    void aListenerAnswersOverDirectReplyTo() {
        ReplyingMessageListener<String, String> shout = text -> text.toUpperCase(Locale.ROOT);
        container.setMessageListener(new MessageListenerAdapter(shout));
        container.start();

        assertThat(template.convertSendAndReceive("orders", "order.new", "hello"))
                .isEqualTo("HELLO");
    }

    @Test
    void whatAListenerRejectsIsDeadLettered() {
        container.setErrorHandler(error -> {});
        container.setMessageListener(message -> {
            throw new AmqpRejectAndDontRequeueException("no stock");
        });
        container.start();

        template.convertAndSend("orders", "order.new", "hello");

        Message failed = template.receive("failed", PATIENCE_MILLIS);
        assertThat(failed.getBody()).asString().isEqualTo("hello");
        assertThat(failed.getMessageProperties().getXDeathHeader().get(0))
                .hasFieldOrPropertyWithValue("reason", "rejected")
                .hasFieldOrPropertyWithValue("queue", "work");
    }

    @Test
    void confirmsAndReturnsAreCorrelated() throws Exception {
        template.setMandatory(true);
        CorrelationData routed = new CorrelationData();
        CorrelationData lost = new CorrelationData();

        template.convertAndSend("orders", "order.new", "a", routed);
        template.convertAndSend("orders", "nowhere", "b", lost);

        assertThat(routed.getFuture()
                        .get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                        .ack())
                .isTrue();
        assertThat(lost.getFuture().get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS).ack())
                .isTrue();
        assertThat(routed.getReturned()).isNull();
        assertThat(lost.getReturned().getReplyCode()).isEqualTo(312);
    }
}
