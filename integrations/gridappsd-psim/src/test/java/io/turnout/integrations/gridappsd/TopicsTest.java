package io.turnout.integrations.gridappsd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class TopicsTest {
    @Test
    void staticChannelsHaveThePythonLibrarysStrings() {
        assertThat(Topics.BLAZEGRAPH).isEqualTo("/queue/goss.gridappsd.process.request.data.powergridmodel");
        assertThat(Topics.TIMESERIES).isEqualTo("/queue/goss.gridappsd.process.request.data.timeseries");
        assertThat(Topics.LOGS).isEqualTo("/queue/goss.gridappsd.process.request.data.log");
        assertThat(Topics.CONFIG).isEqualTo("/queue/goss.gridappsd.process.request.config");
        assertThat(Topics.PLATFORM_STATUS).isEqualTo("/queue/goss.gridappsd.process.request.status.platform");
        assertThat(Topics.REQUEST_SIMULATION).isEqualTo("goss.gridappsd.process.request.simulation");
        assertThat(Topics.REQUEST_SIMULATION_STATUS).isEqualTo("goss.gridappsd.process.request.status.simulation");
        assertThat(Topics.REQUEST_REGISTER_APP).isEqualTo("goss.gridappsd.process.request.app.remote.register");
        assertThat(Topics.REQUEST_APP_START).isEqualTo("goss.gridappsd.process.request.app.start");
        assertThat(Topics.REGISTER_AGENT_QUEUE).isEqualTo("goss.gridappsd.field.register.agent");
        assertThat(Topics.BASE_APPLICATION_HEARTBEAT).isEqualTo("goss.gridappsd.heartbeat");
        assertThat(Topics.platformLogTopic()).isEqualTo("/topic/goss.gridappsd.platform.log");
    }

    @Test
    void soDoDynamicOnes() {
        assertThat(Topics.simulationInputTopic("7")).isEqualTo("/topic/goss.gridappsd.simulation.input.7");
        assertThat(Topics.simulationOutputTopic("7")).isEqualTo("/topic/goss.gridappsd.simulation.output.7");
        assertThat(Topics.simulationLogTopic("7")).isEqualTo("/topic/goss.gridappsd.simulation.log.7");
        assertThat(Topics.serviceInputTopic("s")).isEqualTo("/topic/goss.gridappsd.simulation.s.input");
        assertThat(Topics.serviceOutputTopic("s")).isEqualTo("/topic/goss.gridappsd.simulation.s.output");
        assertThat(Topics.applicationInputTopic("a")).isEqualTo("/topic/goss.gridappsd.a.input");
        assertThat(Topics.applicationOutputTopic("a")).isEqualTo("/topic/goss.gridappsd.a.output");
        assertThat(Topics.applicationInputTopic("a", "7")).isEqualTo("/topic/goss.gridappsd.simulation.a.7.input");
        assertThat(Topics.applicationOutputTopic("a", "7")).isEqualTo("/topic/goss.gridappsd.simulation.a.7.output");
        assertThat(Topics.fieldMessageBusTopic("b")).isEqualTo("/topic/goss.gridappsd.field.b");
        assertThat(Topics.fieldMessageBusAppTopic("b", "a")).isEqualTo("/topic/goss.gridappsd.field.b.a");
        assertThat(Topics.fieldMessageBusAgentTopic("b", "a")).isEqualTo("/topic/goss.gridappsd.field.b.a");
        assertThat(Topics.fieldAgentRequestQueue("b", "a")).isEqualTo("goss.gridappsd.field.request.b.a");
        assertThat(Topics.contextRequestQueue("b")).isEqualTo("goss.gridappsd.field.request.b.b.context_manager");
        assertThat(Topics.fieldInputTopic()).isEqualTo("/topic/goss.gridappsd.field.input");
        assertThat(Topics.fieldOutputTopic()).isEqualTo("/topic/goss.gridappsd.field.output");
        assertThat(Topics.fieldInputTopic("b", "7")).isEqualTo("/topic/goss.gridappsd.field.simulation.input.7.b");
        assertThat(Topics.fieldOutputTopic("b", "7")).isEqualTo("/topic/goss.gridappsd.field.simulation.output.7.b");
        assertThatThrownBy(() -> Topics.simulationLogTopic("")).hasMessageContaining("empty");
    }
}
