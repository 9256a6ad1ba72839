package io.turnout.transport.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.impl.AMQImpl;
import com.rabbitmq.client.impl.LongStringHelper;
import io.turnout.engine.properties.FieldTable;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LoginTest extends Contract {
    @Test
    void aWrongPasswordIsRefused() {
        ConnectionFactory factory = factory(port);
        factory.setPassword("wrong");

        assertThatThrownBy(factory::newConnection)
                .isInstanceOf(AuthenticationFailureException.class)
                .hasMessageStartingWith("ACCESS_REFUSED");
    }

    @Test
    void aMissingVirtualHostIsRefused() {
        ConnectionFactory factory = factory(port);
        factory.setVirtualHost("missing");

        assertThatThrownBy(factory::newConnection).cause().hasMessageContaining("reply-code=530");
    }

    @Test
    void amqplainLogsIn() throws Exception {
        byte[] response = FieldTable.encode(Map.of("LOGIN", "guest", "PASSWORD", "guest"));
        RawClient client = closedAfterTest(new RawClient(port)).hex(RawClient.PROTOCOL_HEADER);
        assertThat(client.expect(AMQP.Connection.Start.class).getMechanisms().toString())
                .contains("AMQPLAIN");

        client.send(
                0,
                new AMQImpl.Connection.StartOk(Map.of(), "AMQPLAIN", LongStringHelper.asLongString(response), "en_US"));

        assertThat(client.expect(AMQP.Connection.Tune.class)).isEqualTo(new AMQImpl.Connection.Tune(2047, 131072, 60));
    }

    @Test
    void theUsualCapabilitiesAreAnnounced() {
        assertThat(connection.getServerProperties().get("capabilities").toString())
                .contains("publisher_confirms=true", "consumer_cancel_notify=true", "direct_reply_to=true");
        assertThat(connection.getServerProperties().get("version").toString()).matches("\\d+\\.\\d+\\.\\d+.*");
    }

    @Test
    void leftoverMethodsAreAnswered() throws Exception {
        RawClient client = raw();

        client.send(0, new AMQImpl.Connection.UpdateSecret(LongStringHelper.asLongString("guest"), "renewal"))
                .expect(AMQP.Connection.UpdateSecretOk.class);
        client.send(1, new AMQImpl.Access.Request("/data", false, true, true, true, true))
                .expect(AMQP.Access.RequestOk.class);
        client.send(0, new AMQImpl.Connection.Close(200, "", 0, 0)).expect(AMQP.Connection.CloseOk.class);
    }
}
