package io.turnout.testkit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each test a fresh {@link TestServer}, as a parameter of the test, its constructor or its {@code @BeforeEach}
 * methods. A class whose {@code @BeforeAll} method asks for one shares that one among its tests.
 *
 * <pre>{@code
 * @WithTurnout
 * class OrdersTest {
 *     @Test
 *     void announcesAnOrder(TestServer turnout) {
 *         new Orders(turnout.amqpUri()).place("42");
 *         assertEquals("42", turnout.awaitPublished("order.*.placed").body().toString());
 *     }
 * }
 * }</pre>
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(TurnoutExtension.class)
public @interface WithTurnout {
    /** The one user, who may do everything. */
    String user() default "guest";

    /** That user's password. */
    String password() default "guest";

    /** The virtual hosts that exist beside {@code /}. */
    String[] virtualHosts() default {};
}
